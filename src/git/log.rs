//! Lists commits with the files that each changed.

use std::collections::HashMap;

use super::error::Error;
use super::objects::{Commit, Oid};
use super::raw::{self, RawRecord};
use super::repository::Repository;

/// Git matches each path against each file. With more than these, an unfiltered diff is faster.
const MOST_PATHSPECS: usize = 200;

impl Repository {
    /// Every commit that `head` reaches and `since` does not, parents before children.
    pub fn log(&self, since: Option<&Oid>, head: &Oid) -> Result<Vec<Commit>, Error> {
        let range = [head.to_string()].into_iter().chain(since.map(|since| format!("^{since}")));
        let commits = self.commits(range)?;
        // Even a true root is suspect here: `since` may reach it through history that was not fetched.
        if self.is_shallow && commits.iter().any(|commit| commit.parent.is_none()) {
            return Err(Error::Shallow);
        }
        self.with_changes(commits, &raw::OPTIONS, &[])
    }

    /// The ancestors of `tips`, as far as this clone has them, with at least their changes to `paths`.
    pub fn log_of_paths(&self, tips: &[Oid], paths: &[String]) -> Result<Vec<Commit>, Error> {
        let pathspecs: Vec<_> = paths.iter().map(|path| format!(":(literal){path}")).collect();
        let pathspecs = if paths.len() > MOST_PATHSPECS { &[] } else { &pathspecs[..] };
        self.with_changes(self.commits(tips.iter().map(Oid::to_string))?, &raw::OPTIONS, pathspecs)
    }

    /// Parents before children, without their changes.
    pub(super) fn commits(
        &self,
        revisions: impl Iterator<Item = String>,
    ) -> Result<Vec<Commit>, Error> {
        let list =
            self.git("rev-list").args(["--topo-order", "--reverse", "--parents", "--timestamp"]);
        let listed = list.args(revisions).args(["--"]).run()?;
        let mut orders: HashMap<&[u8], i64> = HashMap::new();
        let lines = listed.split(|&byte| byte == b'\n').filter(|line| !line.is_empty());
        let commits = lines.map(|line| {
            let words: Vec<_> = line.split(|&byte| byte == b' ').collect();
            let [time, id, parents @ ..] = &words[..] else { return None };
            let time = str::from_utf8(time).ok()?.parse().unwrap_or(i64::MAX);
            let order = parents.iter().filter_map(|it| orders.get(it)).fold(time, |a, &b| a.max(b));
            orders.insert(id, order);
            let (is_merge, parent) =
                (parents.len() > 1, parents.first().and_then(|it| raw::oid(it)));
            Some(Commit { id: raw::oid(id)?, parent, is_merge, order, changes: Vec::new() })
        });
        commits.collect::<Option<_>>().ok_or(Error::UnexpectedOutput("rev-list"))
    }

    /// Fills in what each commit changed against its first parent.
    pub(super) fn with_changes(
        &self,
        mut commits: Vec<Commit>,
        options: &[&str],
        pathspecs: &[String],
    ) -> Result<Vec<Commit>, Error> {
        let mut pairs = String::new();
        for commit in &commits {
            pairs += &commit.id;
            commit.parent.iter().for_each(|parent| pairs.extend([" ", parent]));
            pairs += "\n";
        }
        let diff =
            self.git("diff-tree").args(options).args(["--stdin", "--root", "--always", "--"]);
        let output = diff.args(pathspecs).run_with_input(pairs.as_bytes())?;
        let (mut rest, mut current) = (commits.iter_mut(), None);
        for record in raw::parse("diff-tree", &output)? {
            match (record, &mut current) {
                (RawRecord::Commit(id), _) => current = rest.next().filter(|next| next.id == id),
                (RawRecord::Change(change), Some(commit)) => commit.changes.push(change),
                _ => return Err(Error::UnexpectedOutput("diff-tree")),
            }
        }
        if rest.next().is_none() { Ok(commits) } else { Err(Error::UnexpectedOutput("diff-tree")) }
    }
}

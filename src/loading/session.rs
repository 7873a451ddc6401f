//! Lists what one host puts before the model when it starts, and what it leaves out.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::faults::{Rejection, held_back};
use super::files::HostFiles;
use super::import_graph::MOST_HOPS;
use super::imports::imports;
use crate::formats::{Document, Format};
use crate::globs::split_at_wildcard;
use crate::policy::{Fault, Host, ImportSpec, Loads, Part, SourceSpec, for_project};
use crate::value::Node;
use crate::words::count;

const NOT_READ: &str = "it is not text, or lies outside the project, so it was not measured";

/// All paths are absolute.
#[derive(Default)]
pub struct Session {
    pub files: Vec<Loaded>,
    /// Each file that is left out or cut off, with the reason.
    pub dropped: Vec<(PathBuf, String)>,
    /// Whether the project has a file that is meant for this host.
    pub has_own_files: bool,
    cut: Vec<(PathBuf, String)>,
    /// The files that are accounted for, without links.
    seen: HashSet<PathBuf>,
}

pub struct Loaded {
    pub path: PathBuf,
    pub bytes: usize,
    pub via: Via,
    /// The length of the chain of imports that leads to it.
    pub hops: usize,
}

/// What brought a file in.
pub enum Via {
    /// An entry of the host's description, by its label.
    Source(String),
    Import(PathBuf),
}

/// The home folder, for a session that counts the user's own files.
#[derive(Clone, Copy)]
pub struct Home<'a> {
    pub files: HostFiles<'a>,
    /// Maps a host's usual folder to the one that an environment variable puts in its place.
    pub locate: &'a dyn Fn(&Path) -> PathBuf,
}

impl Session {
    pub fn of(host: &Host, project: HostFiles<'_>, home: Option<Home<'_>>) -> Self {
        let mut session = Self::default();
        let sources = host.sources.iter().map(|source| &source.spec);
        for source in sources.filter(|source| source.loads != Loads::Nothing) {
            if let Some(Home { files: home, locate }) = home {
                let expand = |glob: &String| {
                    let glob = for_project(glob, &project.vfs.root);
                    let (folder, rest) = split_at_wildcard(&glob);
                    let rest = if rest.is_empty() { "**" } else { rest };
                    home.expand(source, &locate(&home.vfs.root.join(folder)), rest)
                };
                session.add_folder(home, source, source.home.iter().map(expand).collect(), None);
            }
            let folders = project.folders(source.search);
            let mut preferred = folders
                .iter()
                .flat_map(|folder| source.unless.iter().map(|name| folder.join(name)));
            let preferred = preferred.find(|path| project.vfs.exists(path));
            for folder in folders {
                session.add_folder(
                    project,
                    source,
                    project.matches(source, folder),
                    preferred.clone(),
                );
            }
        }
        // Two entries may name one file, and only one of them load it.
        let mut told: HashSet<_> = session.files.iter().map(|file| file.path.clone()).collect();
        session.dropped.retain(|(path, _)| told.insert(path.clone()));
        session.dropped.splice(..0, std::mem::take(&mut session.cut));
        session
    }

    /// The session without the home folder, or an empty one if no file is meant for the host.
    pub fn if_used(host: &Host, project: HostFiles<'_>) -> Self {
        let sources = host.sources.iter().map(|source| &source.spec);
        let mut own = sources.filter(|source| source.loads != Loads::Nothing && !source.borrowed);
        let has_files = |source: &SourceSpec| {
            let mut folders = project.folders(source.search).into_iter();
            folders.any(|folder| project.matches(source, folder).iter().any(|it| !it.is_empty()))
        };
        if own.any(has_files) { Self::of(host, project, None) } else { Self::default() }
    }

    /// Adds the files of one folder, given for each glob. `preferred` takes the place of them all.
    fn add_folder(
        &mut self,
        files: HostFiles<'_>,
        source: &SourceSpec,
        matches: Vec<Vec<PathBuf>>,
        mut preferred: Option<PathBuf>,
    ) {
        for paths in matches {
            self.has_own_files |= !source.borrowed && !paths.is_empty();
            for path in &paths {
                match preferred.as_deref().and_then(Path::file_name) {
                    Some(name) => self.drop(path, format!("{} takes its place", name.display())),
                    None => self.add(files, source, path),
                }
            }
            preferred = preferred.or(paths.into_iter().next().filter(|_| source.first));
        }
    }

    fn add(&mut self, files: HostFiles<'_>, source: &SourceSpec, path: &Path) {
        if files.vfs.dangling_link(path).is_some() {
            return self.drop(path, Rejection::dangling().reason);
        }
        let Some(document) = read(files, source, path) else { return self.drop(path, NOT_READ) };
        let rejection =
            files.link_as_text(path, &document).or_else(|| Rejection::of(source, &document));
        let reason = rejection.map(|rejection| rejection.reason);
        if let Some(reason) = reason.or_else(|| held_back(source, document.tree.values.first())) {
            return self.drop(path, reason);
        }
        if document.text().trim().is_empty() || !self.is_new(files, path) {
            return;
        }
        let cut = files.cut(source, path, &document);
        let kept = |of_description| {
            cut.as_ref()
                .filter(|cut| (cut.of == Part::Description) == of_description)
                .map(|cut| cut.at)
        };
        let bytes = match source.loads {
            Loads::Summary => summary_bytes(path, &document, kept(true)),
            Loads::Text | Loads::Nothing => kept(false).unwrap_or(document.text().len()),
        };
        if let Some(cut) = cut {
            self.cut.push((path.to_owned(), format!("it is cut off at {}", cut.limit)));
        }
        let via = Via::Source(source.via.as_deref().unwrap_or("instructions").to_owned());
        self.files.push(Loaded { path: path.to_owned(), bytes, via, hops: 0 });
        if let Some(spec) = &source.imports {
            self.add_imports(files, spec, path, &document, 1);
        }
    }

    fn add_imports(
        &mut self,
        files: HostFiles<'_>,
        spec: &ImportSpec,
        importer: &Path,
        document: &Document,
        hops: usize,
    ) {
        let (Some(body), text) = (&document.tree.body, document.text()) else { return };
        for import in imports(text, body.span(text)) {
            if import.surroundings.iter().any(|around| spec.not_in.contains(around))
                || body.is_code(text, import.span.start())
            {
                continue;
            }
            let target = import.target(text);
            // Other words are more likely the names of people and packages.
            let is_meant = Format::of(&target) == Format::Markdown;
            let Some(path) = files.imported(importer, &target) else {
                if target.contains('.') {
                    self.drop(
                        Path::new(&target),
                        "it lies outside the project, so it was not measured",
                    );
                }
                continue;
            };
            match files.read(&path, Format::LooseMarkdown) {
                None if !is_meant => {}
                None if files.vfs.store.file_type(&path).is_err() => {
                    self.drop(&path, "it is imported, but does not exist");
                }
                None => self.drop(&path, NOT_READ),
                Some(_) if hops > spec.hops.min(MOST_HOPS) => {
                    self.drop(&path, format!("it is more than {} away", count(hops - 1, "import")));
                }
                Some(imported) if self.is_new(files, &path) => {
                    let (bytes, via) = (imported.text().len(), Via::Import(importer.to_owned()));
                    self.files.push(Loaded { path: path.clone(), bytes, via, hops });
                    self.add_imports(files, spec, &path, &imported, hops + 1);
                }
                Some(_) => {}
            }
        }
    }

    /// Marks a file as loaded. False if it was already, under this path or another.
    fn is_new(&mut self, files: HostFiles<'_>, path: &Path) -> bool {
        files.vfs.locate(path).is_some_and(|real| self.seen.insert(real.absolute()))
    }

    fn drop(&mut self, path: &Path, reason: impl Into<String>) {
        self.dropped.push((path.to_owned(), reason.into()));
    }
}

/// Reads a file as its host does. One that does not drop broken front matter takes what it can.
fn read(files: HostFiles<'_>, source: &SourceSpec, path: &Path) -> Option<Document> {
    let strict = source.format.and_then(|format| files.read(path, format));
    let is_final = |document: &Document| {
        !document.tree.has_unparsed_text || source.drops.contains(&Fault::Syntax)
    };
    strict.filter(is_final).or_else(|| files.read(path, Format::LooseMarkdown))
}

/// The size of a file's name and description, of which `kept` bytes may be left. Hosts take the
/// first line for a missing description.
fn summary_bytes(path: &Path, document: &Document, kept: Option<usize>) -> usize {
    let (text, fields) = (document.text(), document.tree.values.first());
    let field = |key| fields?.get(key).and_then(Node::as_str);
    let first_line =
        || document.tree.body.as_ref()?.span(text).of(text).trim_start().lines().next();
    let name = field("name").map(str::len).or(path.file_stem().map(|stem| stem.len()));
    let description = kept.or(field("description").or_else(first_line).map(str::len));
    name.unwrap_or(0) + description.unwrap_or(0)
}

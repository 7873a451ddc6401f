//! What a file's path says about it: its format, its kinds, and whether it is read at all.

use super::project::Project;
use crate::formats::Format;
use crate::globs::GlobPath;
use crate::policy::Kinds;
use crate::vfs::{File, FileFilter};
use crate::{config, paths};

/// The folders whose data files must hold records, unless `expect` names others.
const EXPECTED_FOLDERS: [&str; 2] = ["candidates", "proposals"];

pub struct PathClaim {
    pub format: Format,
    pub kinds: Kinds,
    /// It was named, or lies where records are expected.
    pub is_expected: bool,
}

impl Project {
    pub fn claim(&self, file: &File, is_named: bool) -> PathClaim {
        let format = Format::of(&file.path);
        let full = (!self.has_own_root || self.is_in_hidden_folder).then(|| file.full_path());
        let full = full.as_deref().unwrap_or(&file.path);
        let floating = if self.has_own_root { &file.path } else { full };
        let mut kinds =
            self.policy.claims_by_path(GlobPath { from_root: &file.path, floating, full });
        if let Some(forced) = self.forced_kind {
            let fits = if self.policy.kind(forced).is_markdown() {
                format == Format::Markdown
            } else {
                format.is_data()
            };
            if is_named || fits {
                self.policy.force_claim(forced, &mut kinds);
            }
        }
        let is_expected = match &self.expect {
            Some(globs) => format != Format::Unknown && globs.covers(&file.path),
            None => {
                let folder = paths::file_name(paths::parent(floating));
                format.is_data() && EXPECTED_FOLDERS.contains(&folder)
            }
        };
        PathClaim { format, kinds, is_expected: is_named || is_expected }
    }
}

impl FileFilter for Project {
    fn wants(&self, file: &File) -> bool {
        (Format::of(&file.path).is_data() || self.claims(file)) && !self.refuses(file)
    }

    fn claims(&self, file: &File) -> bool {
        let claim = self.claim(file, false);
        claim.is_expected || !claim.kinds.is_empty()
    }

    fn refuses(&self, file: &File) -> bool {
        self.exclude.covers(&file.path)
            || paths::file_name(&file.path) == config::FILE_NAME
            || self.policy_files.contains(&*file.path)
    }

    fn enters(&self, folder: &str) -> bool {
        !self.exclude.covers_all_below(folder)
    }

    fn is_config(&self, file: &File) -> bool {
        paths::file_name(&file.path) == config::FILE_NAME && !self.exclude.covers(&file.path)
    }
}

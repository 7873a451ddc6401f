//! The parsed versions of changed files, kept so that each is read once.

use std::collections::{HashMap, HashSet};
use std::io::{self, Read};

use crate::formats::{Document, Extent, Pieces};
use crate::linter::context::{LintContext, in_batches};
use crate::linter::scan::find_records::{Recognition, parse_if_claimable};
use crate::linter::scan::input_file::InputFile;
use crate::vfs::{File, ReadError};

#[derive(Default)]
pub struct ParsedBlobs<'a> {
    files: HashMap<&'a File, ParsedFile>,
    pub errors: Vec<ReadError>,
}

struct ParsedFile {
    /// One document for each piece. Empty if no kind claims the file.
    documents: Vec<Document>,
    is_one_piece: bool,
}

impl<'a> ParsedBlobs<'a> {
    /// Parses the files that are not loaded yet, and returns the number of bytes added.
    pub fn load(
        &mut self,
        context: &LintContext<'_>,
        files: impl Iterator<Item = &'a File>,
    ) -> usize {
        let mut seen = HashSet::new();
        let missing: Vec<_> =
            files.filter(|file| !self.files.contains_key(file) && seen.insert(*file)).collect();
        let parse_batch = |files: &[&'a File]| {
            let mut parsed = Vec::new();
            let errors = context.vfs.open_each(files, &mut |nth, size, content| {
                parsed.push((files[nth], parse(context, files[nth], size, content)));
            });
            (parsed, errors)
        };
        let mut bytes = 0;
        for (parsed, errors) in in_batches(&missing, parse_batch) {
            for (file, result) in parsed {
                match result {
                    Ok(parsed) => {
                        bytes += parsed.documents.iter().map(|it| it.text().len()).sum::<usize>();
                        self.files.insert(file, parsed);
                    }
                    Err(error) => self.errors.push(ReadError::Unreadable(file.absolute(), error)),
                }
            }
            self.errors.extend(errors);
        }
        bytes
    }

    pub fn documents(&self, file: &File) -> &[Document] {
        self.files.get(file).map_or(&[], |parsed| &parsed.documents)
    }

    /// The document of a file that was read in one piece.
    pub fn whole(&self, file: &File) -> Option<&Document> {
        self.files.get(file).filter(|parsed| parsed.is_one_piece)?.documents.first()
    }

    pub fn retain(&mut self, is_needed: impl Fn(&File) -> bool) {
        self.files.retain(|file, _| is_needed(file));
    }
}

fn parse(
    context: &LintContext<'_>,
    file: &File,
    size: u64,
    content: &mut dyn Read,
) -> io::Result<ParsedFile> {
    let claim = InputFile::version(context, file.clone()).claim;
    let (mut documents, mut is_one_piece) = (Vec::new(), false);
    for piece in Pieces::new(claim.format, size, content) {
        let piece = piece?;
        is_one_piece = piece.extent == Extent::Whole;
        // Always parse the pieces of a large file, since another piece may show that it is claimed.
        documents.extend(match is_one_piece {
            true => parse_if_claimable(context.policy, &claim, piece),
            false => Some(Document::of_piece(claim.format, piece)),
        });
    }
    if !documents.iter().any(|it| Recognition::of(context.policy, it, &claim).is_claimed) {
        documents.clear();
    }
    Ok(ParsedFile { documents, is_one_piece })
}

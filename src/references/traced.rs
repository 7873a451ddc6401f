//! Takes a reference to the history of its repository.

use std::sync::Arc;

use super::blame::Place;
use super::checkout::{Checkout, NO_REPOSITORY};
use super::citing::{Citing, Site};
use super::reference::{Form, Reference, Resolution, Status};
use super::trace::Tracer;
use crate::cache::digest;
use crate::git::Error;

const TOO_MUCH: &str = "a file has more citations and versions than can be followed";

/// Resolves a reference from its history and its place, within a budget.
pub(super) trait Resolve:
    FnOnce(&Checkout, &mut Tracer<'_>, &Place<'_>, &mut usize) -> Result<Resolution, Error>
{
}

impl<F> Resolve for F where
    F: FnOnce(&Checkout, &mut Tracer<'_>, &Place<'_>, &mut usize) -> Result<Resolution, Error>
{
}

impl Citing<'_> {
    /// Like [`Self::traced`], for what is absent today. `Missing` then depends on no uncommitted
    /// file but this one, and is remembered.
    pub(super) fn traced_once(
        self,
        reference: &Reference,
        written: &str,
        work: impl Resolve,
    ) -> Resolution {
        let Some(checkout) = self.checkout().filter(|_| !reference.is_rewritten) else {
            return self.traced(reference, written, work);
        };
        let file = self.state.digest.get_or_init(|| {
            let Site { tree, path, .. } = self.site();
            digest((&tree.root, path, self.text, self.settings.source_digest()))
        });
        let key = digest((file, reference.target.span, reference.form.name(), written));
        if checkout.misses(self.vfs).has(key) {
            return Resolution::of(Status::Missing);
        }
        let resolution = self.traced(reference, written, work);
        if resolution.status == Status::Missing {
            checkout.misses(self.vfs).add(key);
        }
        resolution
    }

    /// Calls `work` with the history of a path that the file names at `reference`.
    pub(super) fn traced(
        self,
        reference: &Reference,
        written: &str,
        work: impl Resolve,
    ) -> Resolution {
        let Some(checkout) = self.checkout() else {
            return Resolution::lacking(NO_REPOSITORY.to_owned());
        };
        let (citation, span) = (self.citation(checkout, written), reference.target.span);
        let text = Arc::clone(self.lines());
        // A reference that a trial fix rewrote stands in no version of the file.
        let Some((line, column)) = text.line_at(span.start()).filter(|_| !reference.is_rewritten)
        else {
            return Resolution::default();
        };
        let is_numbered = reference.form == Form::Line;
        let place = Place { text, line, column, citation: span.of(self.text), is_numbered };
        self.with_budget(|budget| {
            match checkout
                .with_tracer(self.vfs, &citation, |tracer| work(checkout, tracer, &place, budget))
            {
                Ok(_) if *budget == 0 => Resolution::lacking(TOO_MUCH.to_owned()),
                result => result.unwrap_or_else(Resolution::lacking),
            }
        })
    }
}

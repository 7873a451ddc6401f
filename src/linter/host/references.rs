//! Gives an expression the references of its file.

use std::cell::{Cell, OnceCell};
use std::collections::HashMap;
use std::rc::Rc;

use super::view::{HostFile, View};
use crate::expr::{Fact, ReferenceField, References};
use crate::linter::context::LintContext;
use crate::references::{Citing, CitingState, Reference, Resolution};
use crate::value::Node;

pub struct FileReferences<'a> {
    context: &'a LintContext<'a>,
    file: HostFile<'a>,
    view: View<'a>,
    /// Shared by all views of one file, so that nothing is looked up twice.
    state: OnceCell<Rc<CitingState>>,
    /// By position, each reference whose target the view changes.
    in_view: OnceCell<HashMap<usize, Reference>>,
    lack: Cell<Option<String>>,
}

impl<'a> FileReferences<'a> {
    pub fn new(context: &'a LintContext<'a>, file: HostFile<'a>) -> Self {
        let (state, in_view, lack) = Default::default();
        Self { context, file, view: View::Plain, state, in_view, lack }
    }

    pub fn with_view(&self, view: View<'a>) -> Self {
        Self { view, state: Rc::clone(self.state()).into(), ..Self::new(self.context, self.file) }
    }

    pub fn has_target(&self, node: &Node) -> bool {
        self.state.get().is_some_and(|state| state.has_target(node))
    }

    /// Why a status that was read since the last call is `unknown`, if git lacks the history.
    pub fn take_lack(&self) -> Option<String> {
        self.lack.take()
    }

    pub fn citing(&self) -> Result<Citing<'_>, String> {
        let (text, tree) = match self.file {
            HostFile::Open(_, document) => (document.text(), Some(&document.tree)),
            HostFile::None | HostFile::Closed(..) => ("", None),
        };
        let (LintContext { vfs, index, .. }, settings) =
            (self.context, self.context.reference_settings());
        Ok(Citing {
            vfs,
            index,
            settings,
            file: self.file.named()?,
            text,
            tree,
            is_hurried: self.context.changes.is_some_and(|changes| changes.is_write),
            state: self.state(),
        })
    }

    fn state(&self) -> &Rc<CitingState> {
        self.state.get_or_init(Rc::default)
    }

    fn as_written(&self) -> &[Reference] {
        self.citing().map(Citing::references).unwrap_or_default()
    }

    fn as_viewed(&self, nth: usize) -> Option<&Reference> {
        let changed = |target: &Node| match self.view {
            View::Plain => None,
            View::Redacted(redactor) => redactor.knows_secrets().then(|| redactor.tree(target)),
            View::Fixed(values) => {
                values.contains_key(&target.span).then(|| target.with_values(values))
            }
        };
        let all_changed = || {
            let all = self.as_written().iter().enumerate();
            all.filter_map(|(nth, it)| Some((nth, it.rewritten(changed(&it.target)?)))).collect()
        };
        let in_view =
            (!matches!(self.view, View::Plain)).then(|| self.in_view.get_or_init(all_changed));
        in_view.and_then(|all| all.get(&nth)).or_else(|| self.as_written().get(nth))
    }

    fn resolution(&self, nth: usize) -> Option<&Resolution> {
        // A redacted target is only shown. The one that is written is looked up.
        let is_redacted = self.view.redactor().is_some();
        let reference = if is_redacted { self.as_written().get(nth) } else { self.as_viewed(nth) }?;
        let (file, citing) = (self.file.with_neighbours().ok()?, self.citing().ok()?);
        let resolution = citing.resolution(reference);
        self.context.depend_on(file, || resolution.causes.iter().map(|path| citing.absolute(path)));
        if let Some(lack) = resolution.lack.as_ref() {
            self.lack.set(Some(lack.clone()));
        }
        Some(resolution)
    }

    fn shown<'t>(&self, text: &'t str) -> Fact<'t> {
        Fact::Text(self.view.redactor().map_or(text.into(), |it| it.text(text).to_string().into()))
    }

    /// `None` stands for null.
    fn known_fact(&self, nth: usize, field: ReferenceField) -> Option<Fact<'_>> {
        let (written, resolution) = (|| self.as_written().get(nth), || self.resolution(nth));
        Some(match field {
            ReferenceField::Form => Fact::Text(written()?.form.name().into()),
            ReferenceField::Target => Fact::Text(self.as_viewed(nth)?.text().into()),
            ReferenceField::Status => Fact::Text(resolution()?.status.name().into()),
            ReferenceField::Role => {
                let citing = self.file.with_neighbours().and(self.citing()).ok()?;
                Fact::Text(citing.role(written()?).name().into())
            }
            ReferenceField::Replacement => self.shown(resolution()?.replacement.as_deref()?),
            ReferenceField::File => self.shown(resolution()?.file.as_deref()?),
            ReferenceField::Repeated => {
                let citing = self.file.with_neighbours().and(self.citing()).ok()?;
                Fact::Flag(citing.is_repeated(written()?))
            }
            ReferenceField::Certain => Fact::Flag(resolution()?.is_certain),
            ReferenceField::Commit => Fact::Text((*resolution()?.commit.as_ref()?.id).into()),
            ReferenceField::Date => Fact::Text(resolution()?.commit.as_ref()?.date.as_str().into()),
            ReferenceField::Shift => Fact::Count(resolution()?.shift?.0),
            ReferenceField::Length => Fact::Count(resolution()?.shift?.1),
        })
    }
}

impl References for FileReferences<'_> {
    fn count(&self) -> usize {
        self.as_written().len()
    }

    fn target(&self, nth: usize) -> Option<&Node> {
        Some(&self.as_viewed(nth)?.target)
    }

    fn fact(&self, nth: usize, field: ReferenceField) -> Fact<'_> {
        self.known_fact(nth, field).unwrap_or(Fact::Null)
    }
}

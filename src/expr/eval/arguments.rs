//! A call's evaluated arguments, and the errors about them.

use super::error::{BoxedError, expected, operand_error};
use super::val::{Data, Val};
use crate::expr::functions::Signature;

/// The values that a function is called with.
#[derive(Clone, Copy)]
pub struct Arguments<'v, 'a> {
    pub signature: &'static Signature,
    pub values: &'v [Val<'a>],
}

impl<'v, 'a> Arguments<'v, 'a> {
    /// The arguments' data, padded with null. Slice it to `values.len()` to match on it.
    pub fn data(self) -> [&'v Data<'a>; 4] {
        const NULL: &Data<'static> = &Data::Null;
        std::array::from_fn(|nth| self.values.get(nth).map_or(NULL, |value| &value.data))
    }

    /// Blames the argument that is of the wrong type.
    #[cold]
    pub fn mismatch(self) -> BoxedError<'a> {
        let name = self.signature.name;
        let mut pairs = self.values.iter().zip(self.signature.params);
        match pairs.find(|(value, wanted)| !value.type_of().intersects(**wanted)) {
            Some((value, wanted)) => expected(&format!("{wanted} for `{name}`"), value),
            None => self.error("does not take these arguments"),
        }
    }

    /// An error that names the function and blames all its arguments.
    #[cold]
    pub fn error(self, why: &str) -> BoxedError<'a> {
        operand_error(format!("`{}` {why}", self.signature.name), self.values)
    }
}

//! The functions and operators, and what each takes and gives. The checker and the evaluator share it.

use super::type_set::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Size,
    Distinct,
    Flatten,
    /// `int(x)` and its like, which convert to the sort they return.
    Convert,
    Dyn,
    TypeOf,
    Matches,
    IsTimestamp,
    Text(Text),
    Clock(Clock),
    Optional(Optional),
    Outside(Outside),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Text {
    Contains,
    StartsWith,
    EndsWith,
    CharAt,
    IndexOf,
    LastIndexOf,
    LowerAscii,
    UpperAscii,
    Replace,
    Split,
    Substring,
    Trim,
    Join,
    Reverse,
    Quote,
    Format,
    IsBlank,
    Normalize,
    PercentDecode,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clock {
    FullYear,
    Month,
    Date,
    DayOfMonth,
    DayOfWeek,
    DayOfYear,
    Hours,
    Minutes,
    Seconds,
    Milliseconds,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Optional {
    Of,
    OfNonZero,
    Absent,
    HasValue,
    Value,
    Or,
    OrValue,
    First,
    Last,
    Unwrap,
}

/// What the host answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outside {
    Now,
    Path,
    Name,
    Stem,
    Folder,
    Records,
    Read,
    Exists,
    Source,
    Line,
    Offset,
    Redact,
    SameExceptSecrets,
}

/// How a function is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallStyle {
    /// `f(x, y)`
    Global,
    /// `x.f(y)`
    Method,
    /// Either of those.
    Either,
    /// A bare name: `now`, `file.path`.
    Property,
}

#[derive(Debug)]
pub struct Signature {
    pub name: &'static str,
    pub function: Function,
    pub style: CallStyle,
    /// A method's receiver comes first.
    pub takes: &'static [TypeSet],
    /// How many of the last arguments may be left out.
    pub spare: usize,
    pub gives: TypeSet,
}

impl Signature {
    pub fn named(name: &str) -> Option<&'static Self> {
        SIGNATURES.iter().find(|signature| signature.name == name)
    }

    const fn spare(self, spare: usize) -> Self {
        Self { spare, ..self }
    }
}

const fn def(
    name: &'static str,
    function: Function,
    style: CallStyle,
    takes: &'static [TypeSet],
    gives: TypeSet,
) -> Signature {
    Signature { name, function, style, takes, spare: 0, gives }
}

const fn text(
    name: &'static str,
    which: Text,
    takes: &'static [TypeSet],
    gives: TypeSet,
) -> Signature {
    def(name, Function::Text(which), CallStyle::Method, takes, gives)
}

const fn clock(name: &'static str, part: Clock, takes: &'static [TypeSet]) -> Signature {
    def(name, Function::Clock(part), CallStyle::Method, takes, INT).spare(1)
}

const fn convert(name: &'static str, takes: &'static [TypeSet], gives: TypeSet) -> Signature {
    def(name, Function::Convert, CallStyle::Global, takes, gives)
}

pub static SIGNATURES: &[Signature] = {
    use CallStyle::{Either, Global, Method, Property};
    use Function as F;
    &[
        def("orValue", F::Optional(Optional::OrValue), Method, &[OPTIONAL, ANY], ANY),
        def("size", F::Size, Either, &[STRING.or(BYTES).or(CONTAINER)], INT),
        def("distinct", F::Distinct, Either, &[LIST], LIST),
        def("flatten", F::Flatten, Method, &[LIST], LIST),
        def("matches", F::Matches, Either, &[STRING, STRING], BOOL),
        def("isTimestamp", F::IsTimestamp, Either, &[DATA], BOOL),
        def("dyn", F::Dyn, Global, &[ANY], ANY),
        def("type", F::TypeOf, Global, &[ANY], TYPE),
        convert("bool", &[BOOL.or(STRING)], BOOL),
        convert("int", &[NUMBER.or(STRING).or(TIMESTAMP)], INT),
        convert("uint", &[NUMBER.or(STRING)], UINT),
        convert("double", &[NUMBER.or(STRING)], DOUBLE),
        convert("string", &[BOOL.or(NUMBER).or(STRING).or(BYTES).or(TIME)], STRING),
        convert("bytes", &[STRING.or(BYTES)], BYTES),
        convert("timestamp", &[INT.or(STRING).or(TIMESTAMP)], TIMESTAMP),
        convert("duration", &[STRING.or(DURATION)], DURATION),
        text("contains", Text::Contains, &[STRING, STRING], BOOL),
        text("startsWith", Text::StartsWith, &[STRING, STRING], BOOL),
        text("endsWith", Text::EndsWith, &[STRING, STRING], BOOL),
        text("charAt", Text::CharAt, &[STRING, INT], STRING),
        text("indexOf", Text::IndexOf, &[STRING, STRING, INT], INT).spare(1),
        text("lastIndexOf", Text::LastIndexOf, &[STRING, STRING, INT], INT).spare(1),
        text("lowerAscii", Text::LowerAscii, &[STRING], STRING),
        text("upperAscii", Text::UpperAscii, &[STRING], STRING),
        text("replace", Text::Replace, &[STRING, STRING, STRING, INT], STRING).spare(1),
        text("split", Text::Split, &[STRING, STRING, INT], LIST).spare(1),
        text("substring", Text::Substring, &[STRING, INT, INT], STRING).spare(1),
        text("trim", Text::Trim, &[STRING], STRING),
        text("join", Text::Join, &[LIST, STRING], STRING).spare(1),
        text("reverse", Text::Reverse, &[STRING], STRING),
        text("format", Text::Format, &[STRING, LIST], STRING),
        def("strings.quote", F::Text(Text::Quote), Global, &[STRING], STRING),
        def("isBlank", F::Text(Text::IsBlank), Either, &[STRING.or(NULL)], BOOL),
        def("normalize", F::Text(Text::Normalize), Either, &[STRING], STRING),
        def("percentDecode", F::Text(Text::PercentDecode), Either, &[STRING], STRING),
        clock("getFullYear", Clock::FullYear, &[TIMESTAMP, STRING]),
        clock("getMonth", Clock::Month, &[TIMESTAMP, STRING]),
        clock("getDate", Clock::Date, &[TIMESTAMP, STRING]),
        clock("getDayOfMonth", Clock::DayOfMonth, &[TIMESTAMP, STRING]),
        clock("getDayOfWeek", Clock::DayOfWeek, &[TIMESTAMP, STRING]),
        clock("getDayOfYear", Clock::DayOfYear, &[TIMESTAMP, STRING]),
        clock("getHours", Clock::Hours, &[TIME, STRING]),
        clock("getMinutes", Clock::Minutes, &[TIME, STRING]),
        clock("getSeconds", Clock::Seconds, &[TIME, STRING]),
        clock("getMilliseconds", Clock::Milliseconds, &[TIME, STRING]),
        def("optional.of", F::Optional(Optional::Of), Global, &[ANY], OPTIONAL),
        def("optional.ofNonZeroValue", F::Optional(Optional::OfNonZero), Global, &[ANY], OPTIONAL),
        def("optional.none", F::Optional(Optional::Absent), Global, &[], OPTIONAL),
        def("optional.unwrap", F::Optional(Optional::Unwrap), Global, &[LIST], LIST),
        def("unwrapOpt", F::Optional(Optional::Unwrap), Method, &[LIST], LIST),
        def("hasValue", F::Optional(Optional::HasValue), Method, &[OPTIONAL], BOOL),
        def("value", F::Optional(Optional::Value), Method, &[OPTIONAL], ANY),
        def("or", F::Optional(Optional::Or), Method, &[OPTIONAL, OPTIONAL], OPTIONAL),
        def("first", F::Optional(Optional::First), Method, &[LIST], OPTIONAL),
        def("last", F::Optional(Optional::Last), Method, &[LIST], OPTIONAL),
        def("now", F::Outside(Outside::Now), Property, &[], TIMESTAMP),
        def("file.path", F::Outside(Outside::Path), Property, &[], STRING),
        def("file.name", F::Outside(Outside::Name), Property, &[], STRING),
        def("file.stem", F::Outside(Outside::Stem), Property, &[], STRING),
        def("file.folder", F::Outside(Outside::Folder), Property, &[], STRING),
        def("file.records", F::Outside(Outside::Records), Property, &[], INT),
        def("file.read", F::Outside(Outside::Read), Global, &[STRING], OPTIONAL),
        def("file.exists", F::Outside(Outside::Exists), Global, &[STRING], BOOL),
        def("source", F::Outside(Outside::Source), Global, &[DATA], STRING),
        def("line", F::Outside(Outside::Line), Global, &[DATA], INT),
        def("offset", F::Outside(Outside::Offset), Global, &[DATA], INT),
        def("redact", F::Outside(Outside::Redact), Either, &[STRING], STRING),
        def("sameExceptSecrets", F::Outside(Outside::SameExceptSecrets), Global, &[ANY, ANY], BOOL),
    ]
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
}

impl Arithmetic {
    /// Says that the operator does not work on these operands.
    pub fn refusal(self, left: TypeSet, right: TypeSet) -> String {
        match self {
            Self::Add => format!("cannot add {left} and {right}"),
            Self::Subtract => format!("cannot subtract {right} from {left}"),
            Self::Multiply => format!("cannot multiply {left} by {right}"),
            Self::Divide => format!("cannot divide {left} by {right}"),
            Self::Remainder => format!("cannot take the remainder of {left} by {right}"),
        }
    }
}

//! The signatures of functions and operators, shared by the checker and the evaluator.

use super::host::FileFact;
use super::type_set::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Size,
    Distinct,
    Flatten,
    /// `int(x)` and the other conversions. The signature's return type is the target.
    Convert,
    Dyn,
    TypeOf,
    Matches,
    Find,
    FindAll,
    Date,
    IsTimestamp,
    Leaves,
    ParseCommand,
    List(ListFn),
    Url(UrlFn),
    Text(StringFn),
    TimeField(TimeField),
    Optional(OptionalFn),
    Host(HostFn),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StringFn {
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
    Like,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ListFn {
    Sum,
    Min,
    Max,
    Sort,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UrlFn {
    Parse,
    IsUrl,
    Scheme,
    Host,
    Hostname,
    Port,
    EscapedPath,
    Query,
}

/// The part of a timestamp or duration that a `get…` method returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimeField {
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
pub enum OptionalFn {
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

/// The functions that call the host.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HostFn {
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
    FullPath,
    Personal,
    Matches,
    Role,
    Installed,
    Hosts,
    MentionedIn,
    Text,
    List,
    InCode,
    History,
    Commit,
    SignedBy,
    SignersOf,
    IsSigner,
    Prose,
    IsAncestor,
    GitFind,
    GitIgnores,
    GitTrace,
    File(FileFact),
}

/// How a function is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallStyle {
    /// `f(x, y)`
    Global,
    /// `x.f(y)`
    Method,
    /// `f(x, y)` or `x.f(y)`
    Either,
    /// A bare name: `now`, `file.path`.
    Property,
}

#[derive(Debug)]
pub struct Signature {
    pub name: &'static str,
    pub function: Function,
    pub style: CallStyle,
    /// The types that each parameter accepts. A method's receiver comes first.
    pub params: &'static [TypeSet],
    /// How many of the last arguments may be left out.
    pub optional_args: usize,
    pub returns: TypeSet,
}

impl Signature {
    /// Whether only a change rule can use it.
    pub fn needs_change(&self) -> bool {
        matches!(
            self.function,
            Function::Host(
                HostFn::History
                    | HostFn::Commit
                    | HostFn::SignedBy
                    | HostFn::SignersOf
                    | HostFn::IsSigner
                    | HostFn::IsAncestor
            )
        )
    }

    /// Whether it reads the text of the record's file, which a set rule no longer has.
    pub fn needs_open_file(&self) -> bool {
        use HostFn::*;
        matches!(
            self.function,
            Function::Host(
                Records
                    | Source
                    | Line
                    | Offset
                    | InCode
                    | Hosts
                    | GitTrace
                    | File(FileFact::Size | FileFact::Kinds | FileFact::Sessions)
            )
        )
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        SIGNATURES.iter().find(|signature| signature.name == name)
    }

    const fn optional_args(self, optional_args: usize) -> Self {
        Self { optional_args, ..self }
    }
}

const fn def(
    name: &'static str,
    function: Function,
    style: CallStyle,
    params: &'static [TypeSet],
    returns: TypeSet,
) -> Signature {
    Signature { name, function, style, params, optional_args: 0, returns }
}

const fn text(
    name: &'static str,
    which: StringFn,
    params: &'static [TypeSet],
    returns: TypeSet,
) -> Signature {
    def(name, Function::Text(which), CallStyle::Method, params, returns)
}

const fn time_field(name: &'static str, part: TimeField, params: &'static [TypeSet]) -> Signature {
    def(name, Function::TimeField(part), CallStyle::Method, params, INT).optional_args(1)
}

const fn url_part(name: &'static str, part: UrlFn, returns: TypeSet) -> Signature {
    def(name, Function::Url(part), CallStyle::Method, &[URL], returns)
}

const fn file_fact(name: &'static str, fact: FileFact, returns: TypeSet) -> Signature {
    def(name, Function::Host(HostFn::File(fact)), CallStyle::Property, &[], returns)
}

const fn convert(name: &'static str, params: &'static [TypeSet], returns: TypeSet) -> Signature {
    def(name, Function::Convert, CallStyle::Global, params, returns)
}

pub static SIGNATURES: &[Signature] = {
    use CallStyle::{Either, Global, Method, Property};
    use Function as F;
    &[
        def("orValue", F::Optional(OptionalFn::OrValue), Method, &[OPTIONAL, ANY], ANY),
        def("size", F::Size, Either, &[STRING.or(BYTES).or(CONTAINER)], INT),
        def("distinct", F::Distinct, Either, &[LIST], LIST),
        def("flatten", F::Flatten, Method, &[LIST], LIST),
        def("sum", F::List(ListFn::Sum), Method, &[LIST], NUMBER.or(DURATION)),
        def("min", F::List(ListFn::Min), Method, &[LIST], ORDERED),
        def("max", F::List(ListFn::Max), Method, &[LIST], ORDERED),
        def("sort", F::List(ListFn::Sort), Method, &[LIST], LIST),
        def("leaves", F::Leaves, Global, &[DATA], LIST),
        def("parseCommand", F::ParseCommand, Global, &[LIST], MAP),
        def("url", F::Url(UrlFn::Parse), Global, &[STRING], URL),
        def("isURL", F::Url(UrlFn::IsUrl), Global, &[STRING], BOOL),
        url_part("getScheme", UrlFn::Scheme, STRING),
        url_part("getHost", UrlFn::Host, STRING),
        url_part("getHostname", UrlFn::Hostname, STRING),
        url_part("getPort", UrlFn::Port, STRING),
        url_part("getEscapedPath", UrlFn::EscapedPath, STRING),
        url_part("getQuery", UrlFn::Query, MAP),
        def("matches", F::Matches, Either, &[STRING, STRING], BOOL),
        def("find", F::Find, Method, &[STRING, STRING], STRING),
        def("findAll", F::FindAll, Method, &[STRING, STRING, INT], LIST).optional_args(1),
        def("date", F::Date, Global, &[STRING.or(TIMESTAMP)], TIMESTAMP),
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
        text("contains", StringFn::Contains, &[STRING, STRING], BOOL),
        text("startsWith", StringFn::StartsWith, &[STRING, STRING], BOOL),
        text("endsWith", StringFn::EndsWith, &[STRING, STRING], BOOL),
        text("charAt", StringFn::CharAt, &[STRING, INT], STRING),
        text("indexOf", StringFn::IndexOf, &[STRING, STRING, INT], INT).optional_args(1),
        text("lastIndexOf", StringFn::LastIndexOf, &[STRING, STRING, INT], INT).optional_args(1),
        text("lowerAscii", StringFn::LowerAscii, &[STRING], STRING),
        text("upperAscii", StringFn::UpperAscii, &[STRING], STRING),
        text("replace", StringFn::Replace, &[STRING, STRING, STRING, INT], STRING).optional_args(1),
        text("split", StringFn::Split, &[STRING, STRING, INT], LIST).optional_args(1),
        text("substring", StringFn::Substring, &[STRING, INT, INT], STRING).optional_args(1),
        text("trim", StringFn::Trim, &[STRING], STRING),
        text("join", StringFn::Join, &[LIST, STRING], STRING).optional_args(1),
        text("like", StringFn::Like, &[STRING, STRING], BOOL),
        text("reverse", StringFn::Reverse, &[STRING], STRING),
        text("format", StringFn::Format, &[STRING, LIST], STRING),
        def("strings.quote", F::Text(StringFn::Quote), Global, &[STRING], STRING),
        def("isBlank", F::Text(StringFn::IsBlank), Either, &[STRING.or(NULL)], BOOL),
        def("normalize", F::Text(StringFn::Normalize), Either, &[STRING], STRING),
        def("percentDecode", F::Text(StringFn::PercentDecode), Either, &[STRING], STRING),
        time_field("getFullYear", TimeField::FullYear, &[TIMESTAMP, STRING]),
        time_field("getMonth", TimeField::Month, &[TIMESTAMP, STRING]),
        time_field("getDate", TimeField::Date, &[TIMESTAMP, STRING]),
        time_field("getDayOfMonth", TimeField::DayOfMonth, &[TIMESTAMP, STRING]),
        time_field("getDayOfWeek", TimeField::DayOfWeek, &[TIMESTAMP, STRING]),
        time_field("getDayOfYear", TimeField::DayOfYear, &[TIMESTAMP, STRING]),
        time_field("getHours", TimeField::Hours, &[TIME, STRING]),
        time_field("getMinutes", TimeField::Minutes, &[TIME, STRING]),
        time_field("getSeconds", TimeField::Seconds, &[TIME, STRING]),
        time_field("getMilliseconds", TimeField::Milliseconds, &[TIME, STRING]),
        def("optional.of", F::Optional(OptionalFn::Of), Global, &[ANY], OPTIONAL),
        def(
            "optional.ofNonZeroValue",
            F::Optional(OptionalFn::OfNonZero),
            Global,
            &[ANY],
            OPTIONAL,
        ),
        def("optional.none", F::Optional(OptionalFn::Absent), Global, &[], OPTIONAL),
        def("optional.unwrap", F::Optional(OptionalFn::Unwrap), Global, &[LIST], LIST),
        def("unwrapOpt", F::Optional(OptionalFn::Unwrap), Method, &[LIST], LIST),
        def("hasValue", F::Optional(OptionalFn::HasValue), Method, &[OPTIONAL], BOOL),
        def("value", F::Optional(OptionalFn::Value), Method, &[OPTIONAL], ANY),
        def("or", F::Optional(OptionalFn::Or), Method, &[OPTIONAL, OPTIONAL], OPTIONAL),
        def("first", F::Optional(OptionalFn::First), Method, &[LIST], OPTIONAL),
        def("last", F::Optional(OptionalFn::Last), Method, &[LIST], OPTIONAL),
        def("now", F::Host(HostFn::Now), Property, &[], TIMESTAMP),
        def("file.path", F::Host(HostFn::Path), Property, &[], STRING),
        def("file.name", F::Host(HostFn::Name), Property, &[], STRING),
        def("file.stem", F::Host(HostFn::Stem), Property, &[], STRING),
        def("file.folder", F::Host(HostFn::Folder), Property, &[], STRING),
        def("file.records", F::Host(HostFn::Records), Property, &[], INT),
        def("file.read", F::Host(HostFn::Read), Global, &[STRING], OPTIONAL),
        def("file.full_path", F::Host(HostFn::FullPath), Property, &[], STRING),
        def("file.personal", F::Host(HostFn::Personal), Property, &[], BOOL),
        def("file.matches", F::Host(HostFn::Matches), Global, &[STRING.or(LIST)], BOOL),
        def("file.installed", F::Host(HostFn::Installed), Property, &[], BOOL),
        def("file.hosts", F::Host(HostFn::Hosts), Property, &[], LIST),
        file_fact("file.size", FileFact::Size, INT),
        file_fact("file.sizes", FileFact::Sizes, LIST),
        file_fact("file.kinds", FileFact::Kinds, LIST),
        file_fact("file.imported", FileFact::Imported, BOOL),
        file_fact("file.sessions", FileFact::Sessions, LIST),
        def("file.role", F::Host(HostFn::Role), Property, &[], STRING),
        def("file.mentionedIn", F::Host(HostFn::MentionedIn), Global, &[STRING, ANY], BOOL)
            .optional_args(1),
        def("file.text", F::Host(HostFn::Text), Global, &[STRING], OPTIONAL),
        def("file.list", F::Host(HostFn::List), Global, &[STRING], LIST),
        def("inCode", F::Host(HostFn::InCode), Global, &[DATA], BOOL),
        def("file.exists", F::Host(HostFn::Exists), Global, &[STRING], BOOL),
        def("source", F::Host(HostFn::Source), Global, &[DATA], STRING),
        def("line", F::Host(HostFn::Line), Global, &[DATA], INT),
        def("offset", F::Host(HostFn::Offset), Global, &[DATA, STRING], INT).optional_args(1),
        def("history", F::Host(HostFn::History), Property, &[], LIST),
        def("commit", F::Host(HostFn::Commit), Property, &[], STRING.or(NULL)),
        def("signedBy", F::Host(HostFn::SignedBy), Global, &[STRING.or(NULL), STRING], BOOL),
        def(
            "isAncestor",
            F::Host(HostFn::IsAncestor),
            Global,
            &[STRING.or(NULL), STRING.or(NULL)],
            BOOL,
        ),
        def("signersOf", F::Host(HostFn::SignersOf), Global, &[STRING.or(NULL)], LIST),
        def("isSigner", F::Host(HostFn::IsSigner), Global, &[STRING], BOOL),
        def("prose", F::Host(HostFn::Prose), Global, &[DATA], STRING),
        def("git.find", F::Host(HostFn::GitFind), Global, &[STRING], LIST),
        def("git.ignores", F::Host(HostFn::GitIgnores), Global, &[STRING], BOOL),
        def("git.trace", F::Host(HostFn::GitTrace), Global, &[DATA, STRING, INT], OPTIONAL)
            .optional_args(1),
        def("redact", F::Host(HostFn::Redact), Either, &[STRING], STRING),
        def("sameExceptSecrets", F::Host(HostFn::SameExceptSecrets), Global, &[ANY, ANY], BOOL),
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
    /// The message for operands that the operator does not accept.
    pub fn type_error(self, left: TypeSet, right: TypeSet) -> String {
        match self {
            Self::Add => format!("cannot add {left} and {right}"),
            Self::Subtract => format!("cannot subtract {right} from {left}"),
            Self::Multiply => format!("cannot multiply {left} by {right}"),
            Self::Divide => format!("cannot divide {left} by {right}"),
            Self::Remainder => format!("cannot take the remainder of {left} by {right}"),
        }
    }
}

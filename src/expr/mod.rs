//! CEL: checking, evaluation and blame.

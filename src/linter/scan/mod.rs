//! Reads each file, finds its records, and keeps what later steps need.

pub mod document_context;
pub mod file_results;
pub mod files;
pub mod find_records;
pub mod input_file;
pub mod record_context;

mod accuracy;
mod built_in;
mod extents;
mod scanning;
mod scoring;

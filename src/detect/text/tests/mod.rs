mod accuracy;
mod built_in;
mod scanning;
mod scoring;

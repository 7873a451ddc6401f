pub fn serve(_: impl std::io::Read, _: &mut dyn std::io::Write) -> bool {
    false
}

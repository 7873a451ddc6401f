"""Tests the Action's download against a mock of GitHub's releases on loopback, and the tag check."""

import functools
import http.server
import os
import shutil
import subprocess
import tempfile
import threading
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
VERSION = subprocess.check_output([HERE / "version"], text=True).strip()
TAG = f"v{VERSION}"
COMMIT = "1" * 40
LINUX = "x86_64-unknown-linux-gnu"


class Releases(http.server.SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.path.startswith("/forbidden/"):
            self.send_error(403)
        else:
            super().do_GET()

    def log_message(self, *args):
        pass


class Download(unittest.TestCase):
    def setUp(self):
        self.root = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.root)
        self.release = self.root / "owner/candlint/releases/download" / TAG
        self.archive = self.add_archive(LINUX, "good")
        self.digest = self.write_checksums()

        server = http.server.HTTPServer(("127.0.0.1", 0), functools.partial(Releases, directory=self.root))
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        self.url = f"http://127.0.0.1:{server.server_port}"

    def add_archive(self, target, content):
        name = f"candlint-{VERSION}-{target}"
        file, form = ("candlint.exe", "zip") if "windows" in target else ("candlint", "gztar")
        (self.root / name).mkdir(exist_ok=True)
        (self.root / name / file).write_text(content)
        return Path(shutil.make_archive(str(self.release / name), form, self.root, name))

    def write_checksums(self):
        return subprocess.check_output([HERE / "checksums", self.release], text=True).strip()

    def download(self, **changes):
        """Runs the step, and returns its status, its log, and the binary's content or None."""
        step = Path(tempfile.mkdtemp(dir=self.root))
        env = {
            "PATH": os.environ["PATH"],
            "GITHUB_SERVER_URL": self.url,
            "GITHUB_OUTPUT": str(step / "output"),
            "RUNNER_OS": "Linux",
            "RUNNER_ARCH": "X64",
            "REPOSITORY": "owner/candlint",
            "REF": TAG,
            "CHECKSUMS": "",
            **changes,
        }
        ran = subprocess.run([HERE / "download", step / "bin"], env=env, capture_output=True, text=True)
        binary = next((path.read_text() for path in (step / "bin").iterdir()), None)
        self.assertEqual((step / "output").exists(), binary is not None)
        return ran.returncode, ran.stdout + ran.stderr, binary

    def assert_installs(self, content, **changes):
        status, log, binary = self.download(**changes)
        self.assertEqual((status, binary), (0, content), log)

    def assert_builds(self, **changes):
        self.assert_installs(None, **changes)

    def assert_fails(self, message, **changes):
        status, log, binary = self.download(**changes)
        self.assertEqual((status, binary), (2, None), log)
        self.assertIn(message, log)

    def test_a_tag_or_a_digest_installs_the_release(self):
        self.assert_installs("good")
        self.assert_installs("good", REF=COMMIT, CHECKSUMS=self.digest)

    def test_each_runner_gets_its_own_archive(self):
        for runner, system in [("Linux", "unknown-linux-gnu"), ("macOS", "apple-darwin"), ("Windows", "pc-windows-msvc")]:
            for runner_arch, arch in [("X64", "x86_64"), ("ARM64", "aarch64")]:
                target = f"{arch}-{system}"
                self.add_archive(target, target)
                self.write_checksums()
                self.assert_installs(target, RUNNER_OS=runner, RUNNER_ARCH=runner_arch)

    def test_other_pins_and_runners_build(self):
        for ref in [COMMIT, "main", f"{TAG}-next"]:
            self.assert_builds(REF=ref)
        self.assert_builds(REPOSITORY="", REF="")
        self.assert_builds(RUNNER_ARCH="ARM")

    def test_a_changed_archive_fails(self):
        self.add_archive(LINUX, "changed")
        self.assert_fails("but SHA256SUMS gives")
        self.assert_fails("but SHA256SUMS gives", REF=COMMIT, CHECKSUMS=self.digest)

    def test_only_the_input_catches_a_replaced_release(self):
        self.add_archive(LINUX, "changed")
        self.write_checksums()
        self.assert_installs("changed")
        for ref in [TAG, COMMIT]:
            self.assert_fails("but the input 'checksums' gives", REF=ref, CHECKSUMS=self.digest)

    def test_a_missing_release_builds_unless_a_digest_is_given(self):
        shutil.rmtree(self.release)
        self.assert_builds()
        self.assert_fails("no public release", CHECKSUMS=self.digest)

    def test_an_incomplete_release_fails(self):
        self.assert_fails("does not list", RUNNER_OS="macOS")
        self.archive.unlink()
        self.assert_fails("The release lacks")

    def test_a_refusal_or_a_malformed_digest_fails(self):
        self.assert_fails("status 403", REPOSITORY="forbidden/candlint")
        self.assert_fails("64 lower-case hex digits", CHECKSUMS="abc")


class Version(unittest.TestCase):
    def test_the_tag_must_match(self):
        for tag, status in [(TAG, 0), (VERSION, 1), (f"{TAG}1", 1), ("", 1)]:
            self.assertEqual(subprocess.run([HERE / "version", tag], capture_output=True).returncode, status, tag)


if __name__ == "__main__":
    unittest.main()

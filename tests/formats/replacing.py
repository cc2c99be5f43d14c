"""Checks that an output keeps the permissions of the file it replaces, and is saved even where a rename fails."""

import os
import shutil
import struct
import subprocess
import unittest

from support.program import TIMEOUT, PROGRAM, ProgramTest

RUN = ["run", "--balls", "20", "--steps", "1", "--threads", "1"]
OUTPUTS = [("-o", "a.csv"), ("--trajectory", "t.dump"), ("--log", "log.csv"), ("--checkpoint", "c.ballpit")]
OWNER, WRITER, TEAM, OTHERS = 61001, 61002, 62001, 62002
ACL = "system.posix_acl_access"


def acl_for(group):
    """Returns an ACL that lets the owner and `group` read and write, and gives the file's own group no access."""
    entries = [(0x01, 6, -1), (0x04, 0, -1), (0x08, 6, group), (0x10, 6, -1), (0x20, 0, -1)]
    return struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)


class Replacing(ProgramTest):
    def expected(self, option, name):
        self.ballpit(*RUN, option, "new." + name)
        path = self.folder / ("new." + name)
        self.addCleanup(path.unlink)
        return path.read_bytes()

    def assert_no_leftovers(self):
        self.assertEqual([name for name in os.listdir(self.folder) if "draft" in name or "kept" in name], [])

    def set_acl(self, path, name, group):
        try:
            os.setxattr(path, name, acl_for(group))
        except OSError as error:
            self.skipTest(f"no ACLs here: {error}")

    def test_an_acl_is_kept_and_none_is_gained(self):
        listed, plain = self.write("listed.csv", "old"), self.write("plain.csv", "old")
        self.set_acl(listed, ACL, TEAM)
        self.set_acl(self.folder, "system.posix_acl_default", OTHERS)
        self.ballpit(*RUN, "-o", listed, "--log", plain)
        self.assertEqual(os.getxattr(listed, ACL), acl_for(TEAM))
        self.assertNotIn(ACL, os.listxattr(plain))
        self.assertNotIn("old", [listed.read_text(), plain.read_text()])

    def make_shared_file(self, name, group, mode):
        """Makes a file of another user's, in a folder that all may write."""
        if os.geteuid() != 0:
            self.skipTest("only root can be several users")
        self.folder.chmod(self.folder.stat().st_mode | 0o777)
        path = self.write(name, "old")
        os.chown(path, OWNER, group)
        path.chmod(mode)
        return path

    def as_writer(self, *arguments):
        program = shutil.copy(PROGRAM, self.folder)  # the original may be in a folder that other users cannot enter
        self.ballpit(*RUN, *arguments, executable=program, user=WRITER, group=WRITER, extra_groups=[TEAM])

    def test_the_group_is_kept_whether_or_not_the_writer_is_in_it(self):
        for group, mode in (TEAM, 0o660), (OTHERS, 0o662):
            path = self.make_shared_file("a.csv", group, mode)
            self.as_writer("-o", path)
            self.assertEqual((path.stat().st_gid, path.stat().st_mode & 0o777), (group, mode))
            self.assertTrue(path.read_text().startswith("id,x,y"))
            self.assert_no_leftovers()

    def test_another_users_file_in_a_sticky_folder_is_written(self):
        paths = [self.make_shared_file(name, TEAM, 0o660) for _, name in OUTPUTS]
        self.folder.chmod(0o1777)
        for (option, name), path in zip(OUTPUTS, paths):
            self.as_writer(option, name)
            self.assertEqual(path.read_bytes(), self.expected(option, name), name)
        self.assert_no_leftovers()

    def with_mounts(self, script, *arguments):
        """Runs the program after a shell script, in a private mount namespace."""
        def run(words):
            return subprocess.run(["unshare", "--map-root-user", "--mount", "sh", "-ec", words, "sh", PROGRAM, *RUN,
                                   *arguments], cwd=self.folder, capture_output=True, text=True, timeout=TIMEOUT)
        if run(script).returncode != 0:
            self.skipTest("nothing can be mounted here")
        return run(script + '; exec "$@"')

    def test_a_mounted_file_is_written(self):
        for option, name in OUTPUTS:
            outside = self.write("outside", "old")
            self.write(name, "")
            run = self.with_mounts(f"mount --bind outside {name}", option, name)
            self.assertEqual(run.returncode, 0, run.stderr)
            self.assertEqual(outside.read_bytes(), self.expected(option, name), name)
        self.assert_no_leftovers()

    def test_a_result_that_cannot_be_put_in_place_is_kept_beside_it(self):
        self.write("a.csv", "")
        script = "mkdir -p small; mount -t tmpfs -o size=4k small small; : >small/a; mount --bind small/a a.csv"
        run = self.with_mounts(script, "--balls", "2000", "-o", "a.csv")
        self.assertEqual(run.returncode, 1)
        self.assertIn("No space left on device; the result is in a.kept-1.csv", run.stderr)
        self.assertEqual(self.json("run", "a.kept-1.csv", "--steps", 0)["balls"], 2000)


if __name__ == "__main__":
    unittest.main()

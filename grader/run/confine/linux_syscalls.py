"""The system calls that a notebook may make. All others fail, those of future kernels included.

This closes what Landlock leaves open at any of its versions: sockets, signals, new processes,
changes to a file's mode, owner, times or attributes, truncation by name, and device controls.
"""

import errno
import os
import socket
import tempfile
from contextlib import suppress

# Stands for the notebook's process id, which is not known until it has been forked.
OWN_PID = 0x7ABCDEF1

_FREE = """
    read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 lseek close close_range dup dup2 dup3
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat getdents
    getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 creat ftruncate
    fsync fdatasync fadvise64 sendfile umask pipe pipe2 poll ppoll select pselect6 epoll_create epoll_create1
    epoll_ctl epoll_wait epoll_pwait epoll_pwait2 eventfd2 sendto recvfrom getsockname getsockopt shutdown
    mmap munmap mremap mprotect madvise msync brk mbind membarrier futex set_robust_list set_tid_address rseq
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack pause alarm
    setitimer getitimer nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times getrusage
    getpid getppid gettid getuid geteuid getgid getegid getgroups getpgrp uname sysinfo getrandom getcpu
    getrlimit sched_yield sched_getaffinity restart_syscall wait4 exit exit_group
"""
# These report success and do nothing, because `shutil.copy` and others call them on the notebook's own files.
_IGNORED = "chmod fchmod fchmodat chown fchown lchown fchownat utime utimes utimensat futimesat flock"
# Libraries try the older call, or go without, when told that these do not exist.
_ABSENT = "clone3 openat2 copy_file_range fallocate"
_NO_ATTRIBUTES = "listxattr llistxattr flistxattr"

_BINARY_TREE = 2
_CLONE_THREAD = 0x10000
_FCNTL = (0, 1, 2, 3, 4, 5, 6, 7, 1030)  # Duplicates, flags and locks; not F_SETOWN, which can signal others.
_IOCTL = (0x5401, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451)  # TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIO(N)CLEX.


def program() -> bytes:
    """The filter as BPF, with OWN_PID still to be replaced."""
    import pyseccomp as seccomp
    from pyseccomp import EQ, MASKED_EQ, Arg

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    with suppress(OSError):  # It came with libseccomp 2.5.
        rules.set_attr(seccomp.Attr.CTL_OPTIMIZE, _BINARY_TREE)  # The kernel tries a new filter on every call.

    def add(names: str, *conditions: Arg, action: int = seccomp.ALLOW) -> None:
        for name in names.split():
            number = seccomp.resolve_syscall(seccomp.system_arch(), name)
            if number >= 0:  # Otherwise this processor, or this libseccomp, has no such call.
                rules.add_rule(action, number, *conditions)

    add(_FREE)
    add(_IGNORED, action=seccomp.ERRNO(0))
    add(_ABSENT, action=seccomp.ERRNO(errno.ENOSYS))
    add(_NO_ATTRIBUTES, action=seccomp.ERRNO(errno.ENOTSUP))
    add("clone", Arg(0, MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    add("kill tgkill", Arg(0, EQ, OWN_PID))
    add("prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))
    # asyncio needs a connected pair. A datagram pair could send to any socket by name.
    add("socketpair", Arg(0, EQ, socket.AF_UNIX), Arg(1, MASKED_EQ, 0xF, socket.SOCK_STREAM))
    for command in _FCNTL:
        add("fcntl", Arg(1, EQ, command))
    for request in _IOCTL:
        add("ioctl", Arg(1, EQ, request))
    for name, flags in (("open", 1), ("openat", 2)):
        # Before its third version, Landlock lets a file that is opened only for reading be truncated.
        add(name, Arg(flags, MASKED_EQ, os.O_TRUNC | 3, os.O_RDONLY))
        add(name, Arg(flags, MASKED_EQ, 3, os.O_WRONLY))
        add(name, Arg(flags, MASKED_EQ, 3, os.O_RDWR))
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()

# shellcheck shell=sh disable=SC2154
# What the checkout's and the archive's launchers share. They set $launcher, and $jvm to this directory.

fail() {
  echo "toolgate: $*" >&2
  exit 1
}

if [ -n "${JAVA_HOME:-}" ]; then
  java=$JAVA_HOME/bin/java
  [ -x "$java" ] || fail "JAVA_HOME is $JAVA_HOME, which has no bin/java. Point it at Java 17 or later, or unset it"
else
  java=$(command -v java) || fail "Java 17 or later is needed: put java on the PATH, or set JAVA_HOME"
fi
binary=$(readlink -f -- "$java")
if grep -Eqs '^JAVA_VERSION="(9|1[0-6]?)[."]' "${binary%/*/*}/release"; then
  fail "$binary is older than Java 17. Put a newer java on the PATH, or set JAVA_HOME"
fi

# Without a UTF-8 locale, Java cannot look up a file whose name is not ASCII.
case ${LC_ALL:-${LC_CTYPE:-${LANG:-}}} in
  *[Uu][Tt][Ff]*) ;;
  *) export LC_ALL=C.UTF-8 ;;
esac

# Sets $classes to the class archive for the jar in $1, and makes it if nobody has tried yet.
# It is code, so it is kept beside the jar and nowhere that more people can write.
rehearse() {
  # Named by paths and contents, since inodes and times differ between an image and its containers.
  key=$({ echo "$binary $1" && cat "${binary%/*/*}/release" "$1/toolgate.jar"; } 2>/dev/null | cksum)
  classes=$1/classes-${key%% *}.jsa
  if [ ! -e "$classes.tried" ] && (set -C && : >"$classes.tried") 2>/dev/null; then
    {
      "$java" "@$jvm/common.options" "@$jvm/short.options" "-XX:ArchiveClassesAtExit=$classes.part" \
        -cp "$1/toolgate.jar" dev.toolgate.cli.ClassPreloader && mv -f "$classes.part" "$classes"
    } </dev/null >/dev/null 2>&1 || rm -f "$classes.part"
  fi
}

# Becomes the JVM, for the jar in $1 and the arguments after it.
start() {
  directory=$1
  shift
  if [ "${1:-}" = serve ]; then
    kind=serve classes=
    # Or glibc keeps what each thread has freed apart, and keeps the compiler's 32 KiB blocks, which adds about 30 MiB.
    export MALLOC_ARENA_MAX="${MALLOC_ARENA_MAX:-1}" MALLOC_MMAP_THRESHOLD_="${MALLOC_MMAP_THRESHOLD_:-32000}"
  else
    kind=short
    rehearse "$directory"
    [ -f "$classes" ] || classes=
  fi
  set -f
  # shellcheck disable=SC2086 # The user's flags are words.
  exec "$java" "@$jvm/common.options" "@$jvm/$kind.options" ${classes:+"-XX:SharedArchiveFile=$classes"} \
    "-Dtoolgate.launcher=$launcher" ${TOOLGATE_JAVA_OPTS:-} -jar "$directory/toolgate.jar" "$@"
}

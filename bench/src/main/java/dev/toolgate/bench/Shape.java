package dev.toolgate.bench;

/** Commands that grow by repeating a part, each awkward for another step of the analysis. */
public enum Shape {
  SCRIPT(
      "",
      """
      for f in src/*.java; do grep -n "TODO" "$f" >> build/todo.txt; done
      if [ -f package.json ]; then npm test 2>&1 | tail -n 20; fi
      git commit -m "Release $(git describe --tags)"
      """,
      ""),
  WORDS("cp", " src/file#.txt", " out/"),
  OPTIONS("git", " -c a.b=#", " status"),
  PIPELINE("cat f", " | grep -v a#", ""),
  CHAIN("true", " && x#=1 || y=#", ""),
  SUBSTITUTIONS("echo", " \"$(cat f#)\" `pwd`", ""),
  DEEP_SUBSTITUTIONS("", "echo " + "$(echo ".repeat(30) + "#" + ")".repeat(30) + "\n", ""),
  DEEP_SHELLS("eval ".repeat(30) + "echo", " a#", ""),
  PARENTHESES("", "((((a#) ) ) );", ""),
  BRACES("echo ", "{a,b}", ""),
  LOOPS("for a in 1 2 3 4 5 6; do x=$(".repeat(12) + "echo", " a#", "); done".repeat(12)),
  FUNCTIONS("f() { cat x; }; ", "g#() { f; f; }; g#;", ""),
  DOCUMENT("cat >f <<E\n", "line # of $x\n", "E"),
  DOCUMENTS("", "cat >f# <<'E'\ntext\nE\n", ""),
  QUOTE("git commit -m \"", "word # \\\" ", "\""),
  DIRECTORIES("", "cd d# && cat f; ", ""),
  PATH("cat ", "d#/../e/", "f"),
  GLOB("cat ", "*[a-#]?", ""),
  VARIABLES("x=a; ", "x=$x$x; y#=$x; ", "cat $x"),
  POWERSHELL("pwsh -c '", "ls C:\\d# | % { $_.Name }; ", "'"),
  CMD("cmd /c '", "if exist a# (type b) & ", "dir'");

  private final String start;
  private final String part;
  private final String end;

  Shape(String start, String part, String end) {
    this.start = start;
    this.part = part;
    this.end = end;
  }

  /** At least so many characters. Each {@code #} becomes the number of its repeat. */
  String command(int length) {
    StringBuilder text = new StringBuilder(start);
    for (int i = 0; text.length() + end.length() < length; i++) {
      text.append(part.replace("#", Integer.toString(i)));
    }
    return text.append(end).toString();
  }
}

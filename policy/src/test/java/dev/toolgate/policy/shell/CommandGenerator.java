package dev.toolgate.policy.shell;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Makes valid bash from a small grammar. Every program that bash would run has a name of its own,
 * {@code run1}, {@code run2} and so on, and {@code decoy} stands where a command is only data.
 */
final class CommandGenerator {
  private static final Pattern SYMBOL = Pattern.compile("«(\\w+)»");
  private static final String[] LISTS = {
    "«command»",
    "«command»",
    "«command»; «list»",
    "«command» && «list»",
    "«command»||«list»",
    "«command» | «command»",
    "«command» |& «command»",
    "«command» & «list»",
    "«command»\n«list»",
    "«command» &&\n«command»",
    "«command» # ; decoy 'x\n«list»",
    "«command» |\n# decoy\n«command»",
    "{ ! «simple»; }",
    "{ time «simple» | «simple»; }",
    "«document»«list»"
  };
  private static final String[] COMMANDS = {
    "«simple»",
    "«simple»",
    "«simple»",
    "«simple»",
    "«simple»",
    "«simple»",
    "«simple»",
    "«simple»",
    "( «list» )",
    "{ «list»; } «redirect»",
    "if «list»; then «list»; fi",
    "if «simple»\nthen «simple»\nelif «simple»; then «list»\nelse «simple»; fi",
    "while «list»; do «list»; done «redirect»",
    "until «simple»\ndo\n«list»\ndone",
    "for x in «word» «word»; do «list»; done",
    "for x\ndo «list»; done",
    "for ((i = 0; i < $( «simple»); i++)); do «list»; done",
    "select x in «word»; do «list»; done",
    "case «word» in a|«word») «list»;; (decoy) «simple» ;& *) ;; esac",
    "f() { «list»; }",
    "function g {\n«list»\n}",
    "[[ -n «word» && ( «word» == a* ) ]]",
    "[[ «word» =~ ^(a|decoy)$ ]]",
    "(( n = $( «simple») << 2 ))",
    "x=«word» y+=«word»",
    "list=(«word» # decoy\n«word»)",
    "list[1+1]=«word»",
    "export x=«word» y"
  };
  private static final String[] SIMPLE = {
    "«run»",
    "«run» «word»",
    "«run» «word» «word»",
    "«run» «word» «redirect»",
    "X=«word» «run» «word»",
    "«redirect» «run» «word»",
    "«run» \\\n «word»",
    "«run» if then fi done { }",
    "«run»\t«word»"
  };
  private static final String[] REDIRECTS = {
    "> «word»",
    ">>out",
    "< «word»",
    "2>&1",
    "2>/dev/null",
    "&>log",
    "&>> log",
    ">| f",
    "3<>f",
    "<&0",
    ">&-",
    "<<< «word»",
    "{fd}>f"
  };
  private static final String[] WORDS = {
    "a",
    "-rf",
    "src/*.java",
    "--key=value",
    "~/é",
    "a#b",
    "{a,b}",
    "'; decoy $(decoy) \"'",
    "\\;decoy",
    "\"«quoted»\"",
    "\"«quoted»«quoted»\"",
    "a\"«quoted»\"'b'",
    "$x",
    "$1",
    "$?",
    "${x}",
    "${#x}",
    "${x[@]}",
    "${x:-\"«quoted»\"}",
    "${x:-`«tick»`}",
    "${x%%.*}",
    "${x/a/$( «simple»)}",
    "$( «list»)",
    "`«tick»`",
    "<( «list»)",
    ">( «simple»)",
    "$((1 + $( «simple»)))",
    "$'a\\'\\n\\x41; decoy'",
    "$\"a\"",
    "''",
    "a\\\nb",
    "\\$x"
  };
  private static final String[] QUOTED = {
    "a b",
    "; decoy",
    "'",
    "\\\" decoy",
    "\\$(decoy)",
    "\\`decoy\\`",
    "\\n\\\\",
    "$x ",
    "${x:-a b}",
    "# ",
    "$( «list»)",
    "`«tick»`",
    "${x:+`«tick»`}",
    "'$( «simple»)'",
    "a\nb",
    "<(decoy)",
    "a\\\nb"
  };
  private static final String[] TICKS = {
    "«run»", "«run» a | «run» 'b'", "«run» \\`«run»\\`", "«run» $(«run»)"
  };
  private static final String[] DOCUMENTS = {
    "«run» <<«end»\n«line»\n«line»\n«end»\n", "«run» <<-«end» | «run»\n\t«line»\n\t«end»\n",
    "«run» <<'«end»' >f\n$(decoy) `decoy` \\$x\n«end»\n",
        "«run» <<\\«end»\ndecoy $(decoy)\n«end»\n",
    "«run» <<A <<\"B\"\n«line»\nA\n$(decoy)\nB\n"
  };
  private static final String[] LINES = {
    "decoy; decoy",
    "it's $(«run» a)",
    "\"`«tick»`",
    "# ${x:-`«run»`}",
    "\\$(decoy) \\\" $x",
    " «end»",
    ")"
  };

  /** The programs that the last command would run. */
  final List<String> programs = new ArrayList<>();

  private final Random random;

  CommandGenerator(long seed) {
    random = new Random(seed);
  }

  String next() {
    programs.clear();
    return expand("«list»", 0);
  }

  private String expand(String form, int depth) {
    return SYMBOL
        .matcher(form)
        .replaceAll(
            symbol -> Matcher.quoteReplacement(expand(form(symbol.group(1), depth), depth + 1)));
  }

  private String form(String symbol, int depth) {
    return switch (symbol) {
      case "list" -> pick(LISTS, depth);
      case "command" -> pick(COMMANDS, depth);
      case "simple" -> pick(SIMPLE, depth);
      case "redirect" -> pick(REDIRECTS, depth);
      case "word" -> pick(WORDS, depth);
      case "quoted" -> pick(QUOTED, depth);
      case "tick" -> pick(TICKS, depth);
      case "document" -> pick(DOCUMENTS, depth);
      case "line" -> pick(LINES, depth);
      case "end" -> "END";
      default -> program();
    };
  }

  /** The deeper, the likelier the first form, which is the one that ends soonest. */
  private String pick(String[] forms, int depth) {
    return forms[random.nextInt(10) + 3 < depth ? 0 : random.nextInt(forms.length)];
  }

  private String program() {
    int number = programs.size() + 1;
    programs.add("run" + number);
    return random.nextInt(8) == 0 ? "r'u'n" + number : "run" + number;
  }
}

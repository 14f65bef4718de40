package dev.toolgate.policy.command;

import dev.toolgate.policy.text.Marks;
import dev.toolgate.policy.text.Words;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the commands in text that bash evaluates although it was quoted. Arithmetic expands an
 * array's subscript again, and takes the value of each variable that it names for more arithmetic.
 */
final class Subscripts {
  /** A name, what steps it from before, and what assigns to it or steps it from behind. */
  private static final Pattern NAME =
      Pattern.compile(
          "(\\+\\+|--)?(?<![\\w#])([A-Za-z_]\\w*+)\\s*+(\\+\\+|--|(?:[-+*/%&|^]|<<|>>)?=(?!=))?");

  private final Set<String> followed = new HashSet<>();

  private Subscripts() {}

  /**
   * Follows arithmetic.
   *
   * @param download whether what is not known of it comes from the network
   */
  static void ofExpression(String text, boolean download, Context context) {
    if (!context.dialect().isWindows()) {
      new Subscripts().evaluate(text, download, context);
    }
  }

  /** Follows a variable's name, which an equals sign and a value may come after. */
  static void ofName(String word, Context context) {
    String text = Marks.unglob(word);
    int end = Words.nameEnd(text, 0);
    if (text.startsWith("[", end)) {
      int close = Math.max(text.lastIndexOf("]="), text.lastIndexOf("]+="));
      ofExpression(text.substring(end, close < 0 ? text.length() : close), false, context);
    } else if (text.startsWith(Marks.UNKNOWN, end) || word.indexOf(Marks.ANY) == end) {
      ofExpression(Marks.UNKNOWN, false, context);
    }
  }

  /** Follows text that is expanded as a prompt is. */
  static void ofPrompt(String text, Context context) {
    if (context.analysis().reaches(context.deeper())) {
      context.analysis().expand(Marks.unglob(text), context.deeper());
    }
  }

  private void evaluate(String marked, boolean download, Context context) {
    Analysis analysis = context.analysis();
    if (!analysis.reaches(context)) {
      return;
    }
    String text = Marks.unglob(marked);
    boolean expands = text.indexOf('$') >= 0 || text.indexOf('`') >= 0;
    // A glob stands for a file's name, which may be anything.
    if (text.contains(Marks.UNKNOWN) || marked.indexOf(Marks.ANY) >= 0) {
      Invocation unseen = context.doubt("((" + text + "))");
      if (download || analysis.quotesCommand) {
        unseen.obscure("arithmetic on a computed value runs any command in its subscripts");
      }
    }
    String expanded = expands ? Marks.unglob(analysis.expand(text, context.deeper())) : text;
    if (!expanded.equals(text)) {
      if (analysis.afford(expanded.length())) {
        evaluate(expanded, download, context.deeper());
      }
      return;
    }
    for (Matcher name = NAME.matcher(text); name.find(); ) {
      if (!"=".equals(name.group(3))) {
        read(name.group(2), context);
      }
      if (name.group(1) != null || name.group(3) != null) {
        context.scope().set(name.group(2), String.valueOf(Marks.AMBIENT));
        context.scope().diverted |= Environment.alters(name.group(2), Marks.UNKNOWN);
      }
    }
  }

  private void read(String name, Context context) {
    Scope scope = context.scope();
    if (!followed.add(name)) {
      return;
    }
    // The error message for a value that is no number quotes it.
    if (scope.mayInherit(name) && !Environment.isPrintable(name)) {
      context.doubt("$" + name).expose();
    }
    for (String value : scope.get(name)) {
      evaluate(context.analysis().recall(value), scope.holdsDownload(name), context.deeper());
    }
  }
}

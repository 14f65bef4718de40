package dev.toolgate.guardian.screen;

import dev.toolgate.policy.collect.Lists;
import dev.toolgate.policy.model.Part;
import dev.toolgate.policy.model.WordRole;
import dev.toolgate.policy.text.DataFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the words of a simple command that hold a password, by {@code password-options.txt}. */
final class PasswordWords {
  private static final Map<String, List<List<String>>> FORMS = new HashMap<>();
  private static final Map<String, String> FLAGS = new HashMap<>();
  private static final List<List<String>> READERS = new ArrayList<>();
  private static final Set<String> WITHOUT = new HashSet<>();

  private static final Pattern IN_URL =
      Pattern.compile("(?:[\\w-]+=)?[\\w+:]{1,32}://[^/?#:@\\s]*:([^/?#\\s;(`]+)@[^@\\s]*");
  private static final Pattern PASSWORD_NAME = Pattern.compile("(?i)pass(word|wd|phrase)?$|pwd$");
  private static final Pattern SWITCH = Pattern.compile("--(no|ask|prompt|with|use|show)-.*");
  private static final Pattern REDIRECTION = Pattern.compile("[0-9&]?[<>]");
  private static final Pattern PATH = Pattern.compile("(~|\\.{0,2})/.*");

  static {
    for (String line : DataFile.lines(PasswordWords.class, "password-options.txt")) {
      List<String> words = List.of(line.replaceFirst("^[!+|]", "").split(" "));
      switch (line.charAt(0)) {
        case '!' -> WITHOUT.add(words.get(0));
        case '+' -> FLAGS.put(words.get(0), words.get(1));
        case '|' -> READERS.add(words);
        default ->
            FORMS
                .computeIfAbsent(words.get(0), program -> new ArrayList<>())
                .add(words.subList(1, words.size()));
      }
    }
  }

  /** The password is the range from {@code start} to {@code end} in the word at this index. */
  record Place(int index, int start, int end) {}

  private final List<Part.Term> terms;
  private final List<Place> found = new ArrayList<>(0);

  /** Where the words end that are the program's own, and not a command that it runs. */
  private final int end;

  private PasswordWords(Part part) {
    terms = part.words();
    int own = 0;
    while (own < terms.size() && terms.get(own).role() != WordRole.COMMAND && !redirects(own)) {
      own++;
    }
    end = own;
  }

  /** The passwords of a part, whose output {@code next} may read. */
  static List<Place> in(Part part, @Nullable Part next) {
    PasswordWords words = new PasswordWords(part);
    words.named();
    if (!takesNone(part)) {
      words.listed();
    }
    if (next != null) {
      words.echoed(next);
    }
    return words.found;
  }

  static boolean takesNone(Part part) {
    return Lists.any(
        part.words(),
        word -> word.role() == WordRole.PROGRAM && WITHOUT.contains(program(word.text())));
  }

  private static String program(String word) {
    String name = word.substring(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1);
    return name.endsWith(".exe") ? name.substring(0, name.length() - 4) : name;
  }

  private String word(int index) {
    return index >= 0 && index < end ? terms.get(index).text() : "";
  }

  private boolean redirects(int index) {
    Part.Term term = terms.get(index);
    return (term.role() == WordRole.READ || term.role() == WordRole.WRITE)
        && REDIRECTION.matcher(term.text()).lookingAt();
  }

  /** Variables, long options and URLs, which mean the same to every program. */
  private void named() {
    for (int i = 0; i < end && !word(i).equals("--"); i++) {
      String word = word(i);
      int equals = word.indexOf('=');
      String name = equals < 0 ? word : word.substring(0, equals);
      // After these, a word may be an interpreter's code.
      boolean code = word(i - 1).equals("-c") || word(i - 1).equals("-e");
      boolean option = word.startsWith("--") && !code && !SWITCH.matcher(name).matches();
      if ((option || terms.get(i).role() == WordRole.ASSIGNMENT) && isSecretsName(name)) {
        if (equals > 0) {
          addNamed(name, i, equals + 1);
        } else if (!word(i + 1).startsWith("-")) {
          addNamed(name, i + 1, 0);
        }
      } else if (word.contains("://")) {
        Matcher url = IN_URL.matcher(word);
        if (url.matches()) {
          found.add(new Place(i, url.start(1), url.end(1)));
        }
      }
    }
  }

  private static boolean isSecretsName(String name) {
    return name.equals("--pass") || Secrets.isSecretsName(name);
  }

  /** A key or a token is often given by its file or its kind, which an approver should see. */
  private void addNamed(String name, int index, int start) {
    String value = word(index).substring(start);
    if (PASSWORD_NAME.matcher(name).find()
        || !(PATH.matcher(value).matches()
            || value.contains("://")
            || value.matches("[a-z_./-]*")
            || value.matches("[\\w./-]+\\.[a-z]{3,4}"))) {
      add(index, start);
    }
  }

  private void listed() {
    Set<String> seen = new HashSet<>(0);
    for (int i = 0; i < end; i++) {
      String program = program(word(i));
      if (FORMS.containsKey(program) && !WITHOUT.contains(word(i - 1)) && seen.add(program)) {
        for (List<String> form : FORMS.getOrDefault(program, List.of())) {
          search(form, FLAGS.getOrDefault(program, ""), i);
        }
      }
    }
  }

  /** Only a variable's form repeats: an option's later use is some other program's. */
  private void search(List<String> form, String flags, int program) {
    boolean repeats = form.get(form.size() - 1).equals("NAME=X");
    boolean operand = form.get(0).equals("_");
    int last = Math.min(end, program + (operand ? 2 : 64));
    for (int i = program + 1; i < last && !isOtherProgram(word(i)); i++) {
      if (match(form, flags, i) && !repeats) {
        return;
      }
    }
  }

  private static boolean isOtherProgram(String word) {
    return word.equals("--") || (WITHOUT.contains(word) && !word.startsWith("-"));
  }

  private boolean match(List<String> form, String flags, int first) {
    int index = first;
    int start = 0;
    for (int step = 0; step < form.size() && index < end; step++) {
      String wanted = form.get(step);
      String word = word(index);
      if (wanted.equals("...")) {
        index = end - 1;
      } else if (wanted.startsWith("-") && wanted.length() == (wanted.endsWith("X") ? 3 : 2)) {
        int after = afterShortOption(word, wanted.charAt(1), flags);
        if (after < 0 || (wanted.length() == 3 && after == word.length())) {
          return false;
        }
        if (wanted.length() == 3) {
          return add(index, after);
        }
        start = after == word.length() || form.contains("...") ? 0 : after;
        index += start == 0 ? 1 : 0;
      } else if (wanted.endsWith("X")) {
        return value(wanted.substring(0, wanted.length() - 1), index, start);
      } else if (wanted.startsWith("--") && word.startsWith(wanted + "=")) {
        start = wanted.length() + 1;
      } else if (wanted.equals("NAME")
          ? isSecretsName(word)
          : wanted.equals("_") || wanted.equals(word.toLowerCase(Locale.ROOT))) {
        index++;
      } else {
        return false;
      }
    }
    return false;
  }

  /** Where the word goes on after the option, which may follow others that take no value. */
  private static int afterShortOption(String word, char option, String flags) {
    int at = 1;
    while (at < word.length() && word.charAt(at) != option && flags.indexOf(word.charAt(at)) >= 0) {
      at++;
    }
    return word.startsWith("-") && Chars.at(word, at) == option ? at + 1 : -1;
  }

  private boolean value(String before, int index, int start) {
    String word = word(index);
    if (before.isEmpty()) {
      return (start > 0 || !word.matches("--?[a-zA-Z-]*")) && add(index, start);
    }
    if (before.equals("NAME=")) {
      int equals = word.indexOf('=', start);
      if (equals > 0 && isSecretsName(word.substring(start, equals))) {
        addNamed(word.substring(start, equals), index, equals + 1);
      }
      return false;
    }
    if (before.startsWith("*")) {
      int sign = word.indexOf(before.charAt(1), start);
      return sign > start && !word.startsWith("@") && add(index, sign + 1);
    }
    return word.startsWith(before, start) && add(index, start + before.length());
  }

  /** What is echoed could also be a script for the reader, so it must be a single plain word. */
  private void echoed(Part next) {
    String last = word(end - 1);
    if (end == terms.size()
        && end > 1
        && (word(0).equals("echo") || word(0).equals("printf"))
        && last.chars().noneMatch(c -> c <= ' ' || ";|<>(`\\".indexOf(c) >= 0)
        && READERS.stream()
            .anyMatch(next.words().stream().map(Part.Term::text).toList()::containsAll)) {
      add(end - 1, 0);
    }
  }

  /** A word that the program is known to write, delete or work in is no password. */
  private boolean add(int index, int start) {
    if (index >= end || start == word(index).length()) {
      return false;
    }
    WordRole role = terms.get(index).role();
    if (role != WordRole.WRITE && role != WordRole.DELETE && role != WordRole.CWD) {
      found.add(new Place(index, start, word(index).length()));
    }
    return true;
  }
}

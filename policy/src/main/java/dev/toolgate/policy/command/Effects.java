package dev.toolgate.policy.command;

import dev.toolgate.policy.collect.Lists;
import dev.toolgate.policy.model.Finding;
import dev.toolgate.policy.model.PathNote;
import dev.toolgate.policy.model.WordRole;
import dev.toolgate.policy.path.FileUrls;
import dev.toolgate.policy.path.PathFirewall;
import dev.toolgate.policy.path.PathNames;
import dev.toolgate.policy.path.Site;
import dev.toolgate.policy.path.Touch;
import dev.toolgate.policy.path.Use;
import dev.toolgate.policy.program.Sense;
import dev.toolgate.policy.program.Slot;
import dev.toolgate.policy.program.Trait;
import dev.toolgate.policy.program.Usage;
import dev.toolgate.policy.text.Marks;
import dev.toolgate.policy.text.Words;
import java.net.URL;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns a command's operands and values into the paths and URLs that it touches. */
final class Effects {
  private static final Pattern URL = Pattern.compile("[a-zA-Z][\\w+.-]{1,20}://");
  private static final Pattern PATCHED =
      Pattern.compile("(?:\\+\\+\\+|rename to|copy to) \"?([^\t\"]+)");
  private static final Pattern ON_HOST = Pattern.compile("[^/\\\\:]{2,255}:");
  private static final Pattern MOUNT_SOURCE = Pattern.compile("(?:^|,)(?:source|src)=([^,]*)");
  private static final Pattern FINAL_SLASHES = Pattern.compile("(?<![/\\\\])[/\\\\]++$");

  private final Invocation invocation;
  private final Context context;

  /** Where the program works, which an option may change. */
  List<String> directories;

  Effects(Invocation invocation, Context context) {
    this.invocation = invocation;
    this.context = context;
    directories = context.scope().directories;
  }

  void of(Usage usage) {
    // The directory comes first, since it may be given after the paths that it is for.
    for (Slot slot : usage.slots()) {
      if (slot.sense() == Sense.CWD) {
        touch(slot.value(), Use.READ, false);
        directories = within(slot.value());
      }
    }
    for (Slot slot : usage.slots()) {
      invocation.mark(slot.index(), slot.sense().role);
      of(slot, usage);
      if ((usage.is(Trait.CMD) || usage.is(Trait.POWERSHELL)) && exposes(slot.value())) {
        invocation.expose();
      }
    }
    // A cmdlet that is given no path takes those that are piped to it.
    String piped = context.stdin().text();
    if (piped != null && usage.is(Trait.PIPED) && usage.slots().isEmpty()) {
      piped.lines().forEach(path -> of(new Slot(-1, null, path, usage.firstSense()), usage));
    }
    if (piped != null && usage.is(Trait.PATCHES)) {
      piped.lines().map(PATCHED::matcher).filter(Matcher::lookingAt).forEach(this::patched);
    }
  }

  /**
   * How many leading directories are stripped depends on an option, so both usual choices count.
   */
  private void patched(Matcher header) {
    String path = header.group(1).strip();
    file(path, Use.WRITE, false);
    if (!path.startsWith("/")) {
      file(path.substring(path.indexOf('/') + 1), Use.WRITE, false);
    }
  }

  List<String> within(String directory) {
    return Lists.distinct(
        Lists.map(
            directories, base -> context.analysis().names.absolute(directory, affordable(base))));
  }

  private String affordable(String base) {
    return context.analysis().directory(base);
  }

  private void of(Slot slot, Usage usage) {
    String value = slot.value();
    boolean tree = usage.is(Trait.TREE) && (slot.option() == null || usage.is(Trait.POWERSHELL));
    switch (slot.sense()) {
      case PATH -> {
        String named = value.substring(value.indexOf('=') + 1);
        if (usage.isDescribed() && isSystemProgram(named)) {
          touch(named, Use.RUN, false);
        } else {
          guess(slot.index(), value);
        }
      }
      case SOURCE -> file(value, isSystemProgram(value) ? Use.RUN : Use.READ, false);
      case READ -> file(value, Use.READ, tree);
      case PROBE -> file(value, Use.PROBE, false);
      case LIST -> file(value, isDirectory(value) ? Use.READ : Use.PROBE, false);
      case COPY -> file(value, Use.READ, true);
      case WRITE -> file(value, Use.WRITE, tree);
      case MOVE -> file(value, Use.WRITE, true);
      case FILLED -> file(value + "/bin", Use.WRITE, false);
      case DELETE -> file(value, Use.DELETE, tree);
      case INTO -> into(value, usage);
      case URL -> url(value);
      case BODY -> body(slot.index(), value);
      case MOUNT -> mount(value);
      case REVISION ->
          guess(
              slot.index(),
              value.substring(PathNames.hasDrive(value) ? 0 : value.indexOf(':') + 1));
      case SETTING -> setting(slot.index(), value);
      case ALTERS, HELPER -> invocation.alters(slot.index());
      case STORED -> stored(slot);
      case PRINTED -> invocation.doubtful |= !Environment.isPrintable(value);
      case VARIABLE -> Subscripts.ofName(value, context);
      case EXPRESSION -> Subscripts.ofExpression(value, false, context);
      case SED -> script(slot, SmallLanguages.sed(value, this));
      case AWK -> script(slot, SmallLanguages.awkOnlyPrints(value));
      case JQ -> script(slot, SmallLanguages.jqOnlyFilters(value));
      case DATA, CODE, SQL, DATABASE, CWD, KEYED, SCRIPT, ENCODED, LINES, COMMAND -> {}
    }
  }

  /** A script is harmless only if all of it is seen. A number in it does no harm. */
  private void script(Slot slot, boolean harmless) {
    String text = slot.value();
    // Unquoted, jq's `.[]` and `.a[0]` are globs that name no file of any use.
    boolean matchesFiles = Marks.hasGlob(text) && !text.startsWith(".");
    invocation.doubtful |=
        !harmless
            || matchesFiles
            || text.contains(Marks.UNKNOWN)
            || slot.index() >= invocation.looseAt;
  }

  /** Whether listing the path, or what its last name matches, shows what is in a directory. */
  private boolean isDirectory(String path) {
    for (String absolute : within(path)) {
      String name = Words.baseName(absolute);
      String parent = absolute.substring(0, Math.max(0, absolute.length() - name.length() - 1));
      if (Environment.isDirectoryName(name)
          || (Marks.hasGlob(name) && Environment.isDirectoryName(Words.baseName(parent)))
          || context.analysis().isDirectory(absolute, context.scope().site)) {
        return true;
      }
    }
    return path.endsWith("/");
  }

  /** Whether it is a share on another machine, or a drive or key of Windows that holds secrets. */
  private boolean exposes(String path) {
    return path.startsWith("\\\\")
        || (path.startsWith("//") && context.dialect().isWindows())
        || Environment.isSecretStore(path);
  }

  /** As in {@code make CC=/usr/bin/clang}, which runs it. */
  private static boolean isSystemProgram(String word) {
    return word.startsWith("/")
        && !word.endsWith("/")
        && !word.endsWith(".")
        && Environment.isUsualPlace(word);
  }

  void touch(String path, Use use, boolean tree) {
    touch(path, use, tree, Set.of());
  }

  void touch(String path, Use use, boolean tree, Set<PathNote> notes) {
    if (use == Use.READ && (path.startsWith("/dev/tcp/") || path.startsWith("/dev/udp/"))) {
      // To bash this is a connection, which does more than read.
      touch(path, Use.WRITE, false);
      return;
    }
    if (path.isEmpty()
        || PathFirewall.isStream(path)
        || (context.dialect().isWindows() && path.equalsIgnoreCase("nul"))) {
      return;
    }
    if (exposes(path)) {
      invocation.expose();
    }
    context.analysis().countTouches(directories.size());
    for (String base : directories) {
      invocation.touches.add(
          new Touch(path, affordable(base), use, tree, context.scope().site, notes));
    }
    context.analysis().inSeveralDirectories |= directories.size() > 1;
  }

  private void file(String value, Use use, boolean tree) {
    if (value.equals("-")) {
      return;
    }
    if (invocation.is(Trait.REMOTE) && !FileUrls.is(value) && ON_HOST.matcher(value).lookingAt()) {
      invocation.touches.add(
          new Touch(
              value.substring(value.indexOf(':') + 1), Marks.UNKNOWN, use, tree, Site.REMOTE));
    } else {
      touch(value, use, tree);
    }
  }

  private void into(String target, Usage usage) {
    file(target, Use.WRITE, false);
    for (String source : usage.operands()) {
      if (!source.equals(target) && context.analysis().afford(target.length())) {
        // Only a protected name is worth the guess that the target is a directory.
        int before = invocation.touches.size();
        String name = Words.baseName(FINAL_SLASHES.matcher(source).replaceFirst(""));
        boolean directory = target.endsWith("/") || target.endsWith(".") || target.equals("~");
        if (directory || context.analysis().firewall.isProtectedName(name)) {
          file(target + "/" + name, Use.WRITE, false);
        }
        if (!directory && Words.baseName(target).indexOf('.') > 0) {
          invocation.touches.subList(before, invocation.touches.size()).clear();
        }
      }
    }
  }

  /** An unknown program's word is a read if it looks like a path, or ends in a value that does. */
  private void guess(int index, String word) {
    if (URL.matcher(word).lookingAt()) {
      invocation.mark(index, WordRole.URL);
      url(word);
      return;
    }
    int equals = word.indexOf('=');
    String value = equals > 0 && !isRooted(word) ? word.substring(equals + 1) : word;
    value = value.startsWith("@") ? value.substring(1) : value;

    boolean pathLike =
        Words.hasSpace(value)
            ? isRooted(value) && value.indexOf('\n') < 0
            : value.indexOf('/') >= 0
                || value.indexOf('.') >= 0
                || isRooted(value)
                || context.analysis().firewall.isProtectedName(value);
    // A pattern after `!` names what is left out.
    if (pathLike && !value.startsWith("!") && !URL.matcher(value).lookingAt()) {
      boolean reads = invocation.is(Trait.READS);
      invocation.mark(index, reads ? WordRole.READ : WordRole.NAMED);
      touch(value, Use.READ, false, reads ? Set.of() : Set.of(PathNote.GUESS));
    }
  }

  private static boolean isRooted(String word) {
    return word.startsWith("/")
        || word.startsWith("~")
        || word.startsWith("\\\\")
        || (PathNames.hasDrive(word) && word.length() > 2 && "/\\".indexOf(word.charAt(2)) >= 0);
  }

  private void url(String value) {
    if (FileUrls.is(value)) {
      touch(value, Use.READ, false);
    } else {
      invocation.urls.add(value);
    }
  }

  private void body(int index, String value) {
    int at = Math.max(value.indexOf("=<") + 1, value.indexOf('@'));
    boolean names =
        value.startsWith("@")
            || (at > 0
                && value.substring(0, at).matches("[\\w\\[\\]-]*=?")
                && (value.charAt(at - 1) == '=' || !isHostName(value.substring(at + 1))));
    if (names) {
      invocation.mark(index, WordRole.READ);
      file(value.substring(at + 1).split(";", 2)[0], Use.READ, false);
    }
  }

  /** As in an e-mail address, and unlike the file in {@code field@.env}. */
  private static boolean isHostName(String text) {
    return !text.isEmpty() && Words.isNamePart(text.charAt(0)) && text.indexOf('/') < 0;
  }

  private void mount(String value) {
    Matcher keyed = MOUNT_SOURCE.matcher(value);
    int colon = value.indexOf(':', PathNames.hasDrive(value) ? 2 : 0);
    String source = keyed.find() ? keyed.group(1) : value.substring(0, Math.max(colon, 0));
    if (isRooted(source) || source.startsWith(".")) {
      touch(source, value.matches("(?s).*[:,](ro|readonly)\\b.*") ? Use.READ : Use.WRITE, true);
    }
  }

  private void stored(Slot slot) {
    List<String> words = invocation.words;
    boolean apart = slot.option() == null && slot.index() + 1 < words.size();
    String setting = apart ? slot.value() + "=" + words.get(slot.index() + 1) : slot.value();
    // A key may have an equals sign in its middle part, as in `diff.a=b.command`.
    String key = Words.lower(apart ? slot.value() : setting.split("=", 2)[0]);
    if (!Environment.isHarmlessToStore(key, setting)) {
      invocation.finding = Finding.strictest(invocation.finding, Trait.RUNS_LATER.finding(words));
    }
    invocation.alters(slot.option() == null ? -1 : slot.index());
  }

  private void setting(int index, String value) {
    String key = Words.lower(value.split("=", 2)[0]);
    if (key.startsWith("alias.")) {
      invocation.obscure(Marks.quote(value) + " makes a subcommand stand for something else");
    }
    if (!Environment.isHarmlessSetting(key, value)) {
      invocation.alters(index);
    }
  }
}

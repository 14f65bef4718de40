package dev.toolgate.policy.path;

import dev.toolgate.policy.text.Marks;
import dev.toolgate.policy.text.Words;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads {@code file:} URLs as leniently as the servers that take them do. */
public final class FileUrls {
  private static final Pattern STRAY_PERCENT = Pattern.compile("%(?![0-9a-fA-F]{2})");

  private FileUrls() {}

  public static boolean is(String text) {
    return Words.startsWithIgnoreCase(text, "file:");
  }

  /** The {@code file:} URL that a browser would open for this text, if any. */
  public static @Nullable String within(String url) {
    String text = url.trim().replace("\t", "").replace("\n", "").replace("\r", "");
    if (Words.startsWithIgnoreCase(text, "view-source:")) {
      text = text.substring("view-source:".length());
    }
    return is(text) ? text : null;
  }

  static String path(String url) {
    String encoded = STRAY_PERCENT.matcher(url.substring("file:".length())).replaceAll("%25");
    String path =
        URLDecoder.decode(encoded.replace("+", "%2B"), StandardCharsets.UTF_8).replace('\\', '/');
    if (!Marks.hasAny(url)) {
      path = Marks.clean(path);
    }
    for (String host : List.of("//localhost/", "//127.0.0.1/", "///")) {
      if (Words.startsWithIgnoreCase(path, host)) {
        path = path.substring(host.length() - 1);
        break;
      }
    }
    String drive = path.startsWith("/") ? path.substring(1).replace('|', ':') : "";
    return PathNames.hasDrive(drive) ? drive : path;
  }
}

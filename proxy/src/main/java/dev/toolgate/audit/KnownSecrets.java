package dev.toolgate.audit;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolgate.policy.tool.TextRewriter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds given strings in one pass, at a cost that does not grow with their number. */
final class KnownSecrets implements TextRewriter {
  private static final int WINDOW = 4;
  private static final String MASK = "[secret]";

  private final BitSet starts = new BitSet();
  private final Map<Integer, List<String>> byStart = new HashMap<>();

  KnownSecrets(Set<String> secrets) {
    secrets.stream()
        .filter(secret -> secret.length() >= WINDOW)
        .sorted(Comparator.comparingInt(String::length).reversed())
        .forEach(
            secret -> {
              int slot = slot(secret.substring(0, WINDOW).chars().reduce(0, KnownSecrets::roll));
              starts.set(slot);
              byStart.computeIfAbsent(slot, unused -> new ArrayList<>()).add(secret);
            });
  }

  @Override
  public String value(@Nullable JsonNode owner, String key, String text) {
    return mask(text);
  }

  @Override
  public String key(String key) {
    return mask(key);
  }

  String mask(String text) {
    StringBuilder masked = null;
    int copied = 0;
    int window = 0;
    for (int i = 0; i < text.length(); i++) {
      window = roll(window, text.charAt(i));
      int from = i + 1 - WINDOW;
      if (from < copied || !starts.get(slot(window))) {
        continue;
      }
      for (String secret : byStart.getOrDefault(slot(window), List.of())) {
        if (text.startsWith(secret, from)) {
          masked =
              (masked == null ? new StringBuilder() : masked)
                  .append(text, copied, from)
                  .append(MASK);
          copied = from + secret.length();
          break;
        }
      }
    }
    return masked == null ? text : masked.append(text, copied, text.length()).toString();
  }

  /** Keeps the low bytes of the last four characters. */
  private static int roll(int window, int next) {
    return window << 8 | (next & 0xFF);
  }

  private static int slot(int window) {
    return (window * 0x9E3779B1) >>> 16;
  }
}

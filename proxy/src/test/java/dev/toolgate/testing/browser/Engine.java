package dev.toolgate.testing.browser;

import com.google.common.base.Suppliers;
import dev.toolgate.testing.Scratch;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/** The browsers. Each starts once, when a test first needs it, and ends with the test process. */
public enum Engine {
  CHROMIUM,
  FIREFOX;

  @SuppressWarnings("ImmutableEnumChecker")
  private final Supplier<Visitor> shared = Suppliers.memoize(this::start);

  /** Both, or the one that the variable {@code TOOLGATE_TEST_BROWSER} names. */
  public static List<Engine> chosen() {
    String name = System.getenv("TOOLGATE_TEST_BROWSER");
    return name == null ? List.of(values()) : List.of(valueOf(name.toUpperCase(Locale.ROOT)));
  }

  public Visitor visitor() {
    return shared.get();
  }

  private Visitor start() {
    Visitor visitor = this == CHROMIUM ? new Chromium() : new Firefox();
    visitor.resize(1280, 800);
    Scratch.beforeDeletion(visitor::close);
    return visitor;
  }
}

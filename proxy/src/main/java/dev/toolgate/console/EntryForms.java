package dev.toolgate.console;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.admin.Listed;
import dev.toolgate.access.admin.Precondition;
import dev.toolgate.access.admin.Registry;
import dev.toolgate.actor.Actor;
import dev.toolgate.config.Config;
import dev.toolgate.config.Section;
import dev.toolgate.config.client.YamlText;
import dev.toolgate.config.read.ConfigException;
import dev.toolgate.config.read.ConfigNode;
import dev.toolgate.config.read.Document;
import dev.toolgate.console.view.Diff;
import dev.toolgate.console.view.Editing;
import dev.toolgate.json.Json;
import dev.toolgate.problem.Problem;
import dev.toolgate.settings.Settings;
import io.micronaut.http.HttpResponse;
import jakarta.inject.Singleton;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Opens and saves the form of any entry. A form saves only over the version that it was opened on,
 * and is told of a mistake by its own fields and lines.
 */
@Singleton
final class EntryForms {
  /** The response header that names the field at fault, whose label the script puts first. */
  private static final String FIELD_HEADER = "Toolgate-Field";

  private static final String EDITOR = "entry";
  private static final List<String> INTERNAL = List.of("id", "tokenHash", "selfMade");

  private final Pages pages;
  private final Settings settings;

  EntryForms(Pages pages, Settings settings) {
    this.pages = pages;
    this.settings = settings;
  }

  /**
   * With no name, for a new entry. The caller has made sure that the actor may see its settings.
   */
  <T extends Listed> Editing<T> open(Actor actor, Registry<T> registry, @Nullable String name) {
    if (name == null) {
      return new Editing<>("", "", "", null);
    }
    // This is read before the item, so the form is never older than its tag says.
    Config config = settings.current();
    T item = registry.get(actor, name);
    Section section = registry.section();
    return new Editing<>(
        name, settings.etag(config, section, name), text(config, section, name), item);
  }

  /** Runs {@code put} with the entry's name and the version that the form may replace. */
  HttpResponse<?> save(
      Actor actor,
      Registry<?> registry,
      Form form,
      BiFunction<String, Precondition, HttpResponse<?>> put) {
    String etag = form.text(form.has("overwrite") ? "overwrite" : "etag");
    try {
      return put.apply(
          form.text("name"), etag.isEmpty() ? Precondition.ABSENT : Precondition.ifMatch(etag));
    } catch (ConfigException e) {
      return mistake(form, e);
    } catch (Problem e) {
      if (e.status() != 412) {
        throw e;
      }
      return conflict(actor, registry, form);
    }
  }

  /** An entry as the YAML that a person reads and edits. */
  static String text(Config config, Section section, String name) {
    ObjectNode entry = config.publicEntry(section, name);
    String typed = config.typed(section, name);
    if (entry == null || (entry.isEmpty() && typed.isEmpty())) {
      return "";
    }
    return typed.isEmpty() ? YamlText.of(entry.without(INTERNAL)) : YamlText.of(entry, typed);
  }

  /** The text in the form's editor. */
  static String typed(Form form) {
    return form.exact(EDITOR).replace("\r\n", "\n");
  }

  /** The entry in the form's editor. */
  static ObjectNode entry(Form form) {
    ConfigNode read = read(form);
    if (!read.present()) {
      return Json.object();
    }
    if (read.json() instanceof ObjectNode entry) {
      return entry;
    }
    throw Problem.invalid("Expected keys with values, one a line, as in the configuration file.");
  }

  private static ConfigNode read(Form form) {
    try {
      return Document.yaml(Path.of("Line"), typed(form));
    } catch (ConfigException e) {
      throw Problem.invalid(String.valueOf(e.getMessage()).replaceFirst("^Line:(?=\\d)", "Line "));
    }
  }

  private HttpResponse<?> conflict(Actor actor, Registry<?> registry, Form form) {
    String name = form.text("name");
    Pages.Draft page = pages.of("ui/conflict").with("name", name).with("kind", form.text("kind"));
    if (registry.list(actor).stream().anyMatch(item -> item.name().equals(name))) {
      Editing<?> now = open(actor, registry, name);
      String before = form.exact("before").replace("\r\n", "\n");
      page.with("etag", now.etag())
          .with(
              "diff",
              before.equals(now.text())
                  ? null
                  : Diff.between(before.stripTrailing(), now.text().stripTrailing()));
    }
    return page.show().status(412);
  }

  private static HttpResponse<?> mistake(Form form, ConfigException mistake) {
    JsonPointer at = mistake.pointer();
    String problem = mistake.problem() + ".";
    if (at.matches()) {
      return Problem.invalid(Character.toUpperCase(problem.charAt(0)) + problem.substring(1))
          .response();
    }
    String field = at.getMatchingProperty();
    Integer line = read(form).lineOf(at);
    if (line == null && field.matches("\\w+") && form.has(field)) {
      return Problem.invalid(problem).response().header(FIELD_HEADER, field);
    }
    JsonPointer key = at.last().mayMatchElement() && !at.head().matches() ? at.head() : at;
    return Problem.invalid(
            (line == null ? "" : "Line " + line + ", ")
                + key.last().getMatchingProperty()
                + ": "
                + problem)
        .response();
  }
}

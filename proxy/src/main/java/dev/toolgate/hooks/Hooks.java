package dev.toolgate.hooks;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.access.Rights;
import dev.toolgate.access.admin.Precondition;
import dev.toolgate.access.admin.Registry;
import dev.toolgate.actor.Actor;
import dev.toolgate.audit.Audit;
import dev.toolgate.config.Config;
import dev.toolgate.config.Section;
import dev.toolgate.config.UserConfig;
import dev.toolgate.config.hook.HookConfig;
import dev.toolgate.config.hook.HookReader;
import dev.toolgate.config.read.ConfigNode;
import dev.toolgate.hooks.delivery.Channel;
import dev.toolgate.hooks.delivery.Claims;
import dev.toolgate.hooks.delivery.Deliveries;
import dev.toolgate.hooks.delivery.HookHealth;
import dev.toolgate.hooks.delivery.Undelivered;
import dev.toolgate.problem.Problem;
import dev.toolgate.settings.Settings;
import dev.toolgate.text.Visible;
import jakarta.inject.Singleton;
import java.util.List;

/**
 * Administers hooks, for the API and the console. A hook sees every request, so this is for admins.
 */
@Singleton
public final class Hooks implements Registry<HookView> {
  private final Channels channels;
  private final HookHealth health;
  private final Deliveries deliveries;
  private final Claims claims;
  private final Settings settings;
  private final Audit audit;

  Hooks(
      Channels channels,
      HookHealth health,
      Deliveries deliveries,
      Claims claims,
      Settings settings,
      Audit audit) {
    this.channels = channels;
    this.health = health;
    this.deliveries = deliveries;
    this.claims = claims;
    this.settings = settings;
    this.audit = audit;
  }

  @Override
  public Section section() {
    return Section.HOOKS;
  }

  @Override
  public List<HookView> list(Actor actor) {
    requireAdmin(actor);
    return channels.all().values().stream().map(hook -> view(hook.config())).toList();
  }

  @Override
  public HookView get(Actor actor, String name) {
    requireAdmin(actor);
    return view(hook(name).config());
  }

  /**
   * Sends a test message now; mail and push go to the actor. Anyone may test push, which reaches
   * only their own browsers. Blocks, and throws a 502 that says why it failed.
   */
  public void test(Actor actor, String name) {
    Channels.Hook known = channels.all().get(name);
    if (known == null || !(known.config() instanceof HookConfig.Push)) {
      requireAdmin(actor);
    }
    try {
      Channel channel = hook(name).channel();
      channel.test(actor.name());
      health.worked(name);
      if (actor.isAdmin()) {
        claims.resume(name, channel.pace());
      }
    } catch (Undelivered e) {
      String error =
          actor.isAdmin()
              ? health.failed(name, null, e.getMessage())
              : health.shown(e.getMessage());
      throw new Problem(502, "The test was not delivered: " + error);
    }
  }

  /** Creates or replaces a hook. An untouched mask in the entry keeps its secret. */
  @Override
  public HookView put(Actor actor, String name, ObjectNode given, Precondition expected) {
    requireAdmin(actor);
    settings.update(
        edit -> {
          expected.check(edit, Section.HOOKS, name);
          Config config = editable(edit, name);
          ObjectNode entry = config.unmasked(Section.HOOKS, name, given);
          config.validate(Section.HOOKS, name, entry);
          if (HookReader.read(name, ConfigNode.of(entry, name)) instanceof HookConfig.Chat chat) {
            requireMayMap(actor, chat, config);
          }
          edit.put(Section.HOOKS, name, entry);
          health.forget(edit.handle(), name);
          audit.adminChange(actor, "set hook " + name).accept(edit.handle());
        });
    return get(actor, name);
  }

  @Override
  public void delete(Actor actor, String name, Precondition expected) {
    requireAdmin(actor);
    settings.update(
        edit -> {
          expected.check(edit, Section.HOOKS, name);
          Config config = editable(edit, name);
          if (!edit.stored(Section.HOOKS).containsKey(name)) {
            throw unknown(name);
          }
          for (var connection : config.connections().values()) {
            if (name.equals(connection.channel())) {
              throw Problem.conflict(
                  "The connection "
                      + connection.name()
                      + " has this hook as its channel; change that first.");
            }
          }
          edit.delete(Section.HOOKS, name);
          MailTokens.forget(edit.handle(), name);
          health.forget(edit.handle(), name);
          audit.adminChange(actor, "deleted hook " + name).accept(edit.handle());
        });
  }

  // Whoever maps a chat account, or runs the chat's server, can answer as that user.
  private static void requireMayMap(Actor actor, HookConfig.Chat chat, Config config) {
    for (String name : chat.people().values()) {
      UserConfig user = config.users().get(name);
      if (user != null && user.role().equals(Rights.OWNER) && !actor.isOwner()) {
        throw Problem.forbidden("Only an owner can map a chat account to the owner " + name + ".");
      }
    }
  }

  private static Config editable(Settings.Edit edit, String name) {
    Config config = edit.config();
    if (config.inFile(Section.HOOKS, name)) {
      throw Problem.conflict("The hook " + name + " is defined in the file; change it there.");
    }
    return config;
  }

  private HookView view(HookConfig hook) {
    Config config = settings.current();
    String name = hook.name();
    return new HookView(
        name,
        settings.etag(config, Section.HOOKS, name),
        hook.type(),
        health.status(name),
        deliveries.unsent(name),
        config.inFile(Section.HOOKS, name),
        config.publicEntry(Section.HOOKS, name),
        health.failures(name));
  }

  private Channels.Hook hook(String name) {
    Channels.Hook hook = channels.all().get(name);
    if (hook == null) {
      throw unknown(name);
    }
    return hook;
  }

  private static Problem unknown(String name) {
    return Problem.notFound("No hook is named " + Visible.shortened(name, 60) + ".");
  }

  public static void requireAdmin(Actor actor) {
    if (!actor.isAdmin()) {
      throw Problem.forbidden("Only owners and admins manage hooks.");
    }
  }
}

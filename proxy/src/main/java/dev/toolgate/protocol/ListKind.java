package dev.toolgate.protocol;

import static io.modelcontextprotocol.modern.McpSchema.METHOD_NOTIFICATION_PROMPTS_LIST_CHANGED;
import static io.modelcontextprotocol.modern.McpSchema.METHOD_NOTIFICATION_RESOURCES_LIST_CHANGED;
import static io.modelcontextprotocol.modern.McpSchema.METHOD_NOTIFICATION_TOOLS_LIST_CHANGED;

import io.modelcontextprotocol.modern.McpSchema.SubscriptionFilter;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The lists whose changes are announced. */
public enum ListKind {
  TOOLS(METHOD_NOTIFICATION_TOOLS_LIST_CHANGED, SubscriptionFilter.TOOLS_LIST_CHANGED),
  PROMPTS(METHOD_NOTIFICATION_PROMPTS_LIST_CHANGED, SubscriptionFilter.PROMPTS_LIST_CHANGED),
  RESOURCES(METHOD_NOTIFICATION_RESOURCES_LIST_CHANGED, SubscriptionFilter.RESOURCES_LIST_CHANGED);

  public static final List<ListKind> ALL = List.of(values());

  private final String notification;
  private final String filterKey;

  ListKind(String notification, String filterKey) {
    this.notification = notification;
    this.filterKey = filterKey;
  }

  /** The capability that a server with this list declares. */
  public String capability() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The method that announces a change of this list. */
  public String notification() {
    return notification;
  }

  /** The key with which {@code subscriptions/listen} asks for this list's changes. */
  public String filterKey() {
    return filterKey;
  }

  /** The filter of a subscription to these lists and resources. */
  public static SubscriptionFilter filter(Collection<ListKind> lists, Collection<String> uris) {
    Map<String, Object> fields = new LinkedHashMap<>();
    lists.forEach(list -> fields.put(list.filterKey, true));
    if (!uris.isEmpty()) {
      fields.put(SubscriptionFilter.RESOURCE_SUBSCRIPTIONS, List.copyOf(uris));
    }
    return SubscriptionFilter.of(fields);
  }
}

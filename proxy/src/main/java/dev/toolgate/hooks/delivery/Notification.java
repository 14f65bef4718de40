package dev.toolgate.hooks.delivery;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolgate.approval.Approval;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A delivery with the request that it is about.
 *
 * @param item the request as the API shows it. Word messages from this: its secrets are masked
 * @param approvers who may approve it now, which can differ from when the delivery was stored
 * @param receipt what the channel returned when it announced the request to this recipient
 */
public record Notification(
    Delivery delivery,
    Approval approval,
    ObjectNode item,
    URI url,
    List<String> approvers,
    boolean mayRemember,
    @Nullable String receipt) {}

package dev.toolgate.access.account;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.toolgate.access.credential.AuthenticatorOffer;
import org.jspecify.annotations.Nullable;

/**
 * A new authenticator key as the API gives it. Only the user is there if the file has their key.
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
record OfferReply(String user, @JsonUnwrapped @Nullable AuthenticatorOffer offer) {}

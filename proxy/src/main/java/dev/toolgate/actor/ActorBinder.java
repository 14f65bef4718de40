package dev.toolgate.actor;

import dev.toolgate.problem.Problem;
import io.micronaut.core.convert.ArgumentConversionContext;
import io.micronaut.core.type.Argument;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.bind.binders.PostponedRequestArgumentBinder;
import io.micronaut.http.bind.binders.TypedRequestArgumentBinder;
import jakarta.inject.Singleton;
import java.util.Optional;

/** Gives a controller its {@link Actor} once the filters have run, or refuses the request. */
@Singleton
final class ActorBinder
    implements TypedRequestArgumentBinder<Actor>, PostponedRequestArgumentBinder<Actor> {
  @Override
  public Argument<Actor> argumentType() {
    return Argument.of(Actor.class);
  }

  // Always postponed, or Micronaut would look for the actor in the request's own body.
  @Override
  public BindingResult<Actor> bind(
      ArgumentConversionContext<Actor> context, HttpRequest<?> request) {
    return BindingResult.unsatisfied();
  }

  @Override
  public BindingResult<Actor> bindPostponed(
      ArgumentConversionContext<Actor> context, HttpRequest<?> request) {
    Optional<Actor> actor = request.getAttribute(Actor.ATTRIBUTE, Actor.class);
    if (actor.isEmpty()) {
      throw new Problem(401, "Sign in, or send a user's token as a bearer token.");
    }
    return () -> actor;
  }
}

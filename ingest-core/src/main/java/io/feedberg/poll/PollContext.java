package io.feedberg.poll;

import io.feedberg.source.Sources;
import java.io.InputStream;
import java.time.Clock;

/** What all of a poller's feeds share. */
record PollContext(
    PollSettings settings,
    Clock clock,
    Cancellation cancellation,
    PerHostExecutor executor,
    Sources sources,
    ParseLimiter parseLimiter) {

  static PollContext of(PollSettings settings, Clock clock, InputStream standardInput) {
    Cancellation cancellation = new Cancellation(clock, settings.deadline());
    PerHostExecutor executor = new PerHostExecutor(cancellation);
    Sources sources =
        new Sources(settings.environment(), settings.storage(), standardInput, clock, executor);
    return new PollContext(
        settings, clock, cancellation, executor, sources, new ParseLimiter(cancellation));
  }
}

package io.feedberg.cli;

import io.feedberg.cli.output.Terminal;
import io.feedberg.config.Causes;
import java.io.IOException;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where a run's metrics go. Monitoring that is down never fails a run. */
record Metrics(Terminal terminal, @Nullable MetricsFile file, @Nullable Pushgateway gateway) {

  /** A null time means that the run did not succeed. */
  void publish(Gauges gauges, @Nullable Instant succeededAt) {
    if (file != null) {
      try {
        file.write(gauges, succeededAt);
      } catch (IOException | NumberFormatException e) {
        terminal.warning("cannot write metrics to " + file.path() + ": " + Causes.oneLine(e));
      }
    }
    if (gateway != null) {
      try {
        gateway.push(gauges, succeededAt);
      } catch (IOException e) {
        // The client's own message only adds the address to that of its cause.
        Throwable why = Objects.requireNonNullElse(e.getCause(), e);
        terminal.warning(
            "cannot push metrics to " + gateway.address() + ": " + Causes.oneLine(why));
      }
    }
  }
}

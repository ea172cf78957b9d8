package io.feedberg.admin;

import io.feedberg.config.ConfigException;
import io.feedberg.config.Secrets;
import org.jspecify.annotations.Nullable;

/**
 * What one step of a {@link Check} found.
 *
 * @param check the step, such as {@code catalog}
 * @param advice what to mend, for a step that failed or warns
 */
public record Finding(String check, Status status, String detail, @Nullable String advice) {

  public enum Status {
    OK,
    /** A run works, but the operator should know this. */
    WARNING,
    /** It needs an earlier step that failed. */
    SKIPPED,
    FAILED,
    /** A setting is so wrong that a run would not start. */
    INVALID
  }

  static Finding ok(String check, String detail) {
    return new Finding(check, Status.OK, detail, null);
  }

  static Finding warning(String check, String detail, String advice) {
    return new Finding(check, Status.WARNING, detail, advice);
  }

  static Finding failed(String check, String detail, String advice) {
    return new Finding(check, Status.FAILED, detail, advice);
  }

  public static Finding invalid(String check, ConfigException problem, String advice) {
    return new Finding(check, Status.INVALID, String.valueOf(problem.getMessage()), advice);
  }

  public Finding masked(Secrets secrets) {
    return new Finding(check, status, secrets.redact(detail), advice);
  }
}

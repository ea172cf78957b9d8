package io.feedberg.catalog;

/** The catalog or a table cannot be used. The message names it, and says why in one line. */
public final class TableException extends RuntimeException {
  public TableException(String message) {
    super(message);
  }

  public TableException(String message, Throwable cause) {
    super(message, cause);
  }
}

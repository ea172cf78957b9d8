package io.feedberg.config;

import java.net.UnknownHostException;
import java.nio.file.FileSystemException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletionException;

/** Puts an exception and what caused it into one line. */
public final class Causes {
  private static final int LONGEST = 600;
  private static final List<String> STORE_PACKAGES =
      List.of("software.amazon.awssdk.", "com.google.cloud.", "com.azure.");

  private Causes() {}

  /** The outermost message says what was being done, and the innermost why it failed. */
  public static String oneLine(Throwable failure) {
    Throwable outer = failure;
    while (outer instanceof CompletionException && outer.getCause() != null) {
      outer = outer.getCause();
    }
    Throwable root = outer;
    for (int depth = 0; root.getCause() != null && depth < 20; depth++) {
      root = root.getCause();
    }
    String what = firstLine(outer);
    String why = firstLine(root);
    String line = what.contains(why) ? what : what + ": " + why;
    return line.length() > LONGEST ? line.substring(0, LONGEST) + "..." : line;
  }

  private static String firstLine(Throwable failure) {
    String message =
        Objects.requireNonNullElse(failure.getMessage(), "").strip().lines().findFirst().orElse("");
    if (failure instanceof OutOfMemoryError) {
      return "out of memory; give Java more with FEEDBERG_JAVA_OPTS=-Xmx...";
    } else if (failure instanceof UnsatisfiedLinkError
        || (failure instanceof LinkageError && message.contains("UnsatisfiedLinkError"))) {
      // Every thread after the first to need the library hears only of that one's failure.
      return "cannot load a native library from the temporary folder "
          + System.getProperty("java.io.tmpdir")
          + "; if it is full or mounted noexec, name another in TMPDIR";
    } else if (failure.getClass().getSimpleName().equals("SunCertPathBuilderException")) {
      return "the server's certificate is not trusted; name its authority's PEM file in `ca_file`";
    } else if (failure instanceof UnknownHostException) {
      return "unknown host " + message;
    } else if (failure instanceof FileSystemException problem && problem.getReason() == null) {
      return message + " (" + failure.getClass().getSimpleName().replace("Exception", "") + ")";
    }
    if (STORE_PACKAGES.stream().anyMatch(failure.getClass().getName()::startsWith)) {
      return "the object store failed: " + message;
    }
    return message.isEmpty() ? failure.getClass().getSimpleName() : message;
  }
}

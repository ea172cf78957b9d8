package io.feedberg.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.feedberg.config.Causes;
import io.feedberg.config.ConfigException;
import io.feedberg.config.Secrets;
import java.io.BufferedOutputStream;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Standard output for results, and standard error for all else. */
public final class Terminal {
  /** The width of a stream that is no terminal. */
  public static final int UNLIMITED = Integer.MAX_VALUE;

  public enum LogFormat {
    TEXT,
    JSON
  }

  private static final String ERASE_LINE = "\r\033[K";

  private final Writer out;
  private final PrintWriter err;
  private final int outWidth;
  private final int errWidth;
  private volatile Secrets secrets = Secrets.NONE;
  private volatile LogFormat logFormat = LogFormat.TEXT;
  private volatile boolean verbose;
  private boolean showsProgress;
  private boolean broken;

  public Terminal(Writer out, Writer err, int outWidth, int errWidth) {
    this.out = out;
    this.err = new PrintWriter(err);
    this.outWidth = outWidth;
    this.errWidth = errWidth;
  }

  /** Java cannot ask a stream whether it is a terminal, so the launcher tells it. */
  public static Terminal system() {
    return new Terminal(
        writer(FileDescriptor.out),
        writer(FileDescriptor.err),
        Integer.getInteger("feedberg.stdout.width", UNLIMITED),
        Integer.getInteger("feedberg.stderr.width", UNLIMITED));
  }

  private static Writer writer(FileDescriptor stream) {
    return new BufferedWriter(
        new OutputStreamWriter(
            new BufferedOutputStream(new FileOutputStream(stream), 1 << 16), UTF_8));
  }

  public void hide(Secrets known) {
    secrets = known;
  }

  public Secrets secrets() {
    return secrets;
  }

  public void logAs(LogFormat format) {
    logFormat = format;
  }

  public void beVerbose() {
    verbose = true;
  }

  boolean isVerbose() {
    return verbose;
  }

  public int width() {
    return outWidth;
  }

  /** The width that a progress bar has, or 0 where there is no place for one. */
  int progressWidth() {
    return errWidth == UNLIMITED || logFormat == LogFormat.JSON ? 0 : errWidth - 1;
  }

  boolean logsJson() {
    return logFormat == LogFormat.JSON;
  }

  public PrintWriter helpWriter() {
    return new PrintWriter(out);
  }

  /** A line of results. */
  public void line(String text) {
    write(Text.printable(text) + "\n");
  }

  /** A label and its text, masked, which goes on under its own start if it is too long. */
  void hanging(String label, String text) {
    String lead = label;
    for (String part : Text.wrap(secrets.redact(text), outWidth - label.length())) {
      line(lead + part);
      lead = " ".repeat(label.length());
    }
  }

  /** Remarks that a table's cell would cut short. Without any, it prints nothing. */
  public void paragraph(String subject, List<String> remarks) {
    if (!remarks.isEmpty()) {
      line("");
      line(subject);
      remarks.forEach(remark -> hanging("  ", remark));
    }
  }

  void heading(String text) {
    boolean isPlain = outWidth == UNLIMITED || System.getenv("NO_COLOR") != null;
    write(isPlain ? Text.printable(text) + "\n" : "\033[1m" + Text.printable(text) + "\033[0m\n");
  }

  public void json(Object value) {
    write(JsonOutput.text(value) + "\n");
  }

  void write(String text) {
    try {
      out.write(text);
    } catch (IOException e) {
      broken = true;
      throw new OutputClosed(e);
    }
  }

  public void note(String text) {
    log("info", text, Map.of());
  }

  public void warning(String text) {
    log("warning", text, Map.of());
  }

  public void error(String text) {
    log("error", text, Map.of());
  }

  /**
   * One line, and with {@code -v} the stack trace. A reader that has left, as `head` does, is no
   * news.
   */
  public void failure(Throwable failure) {
    if (!(failure instanceof OutputClosed) || !Causes.oneLine(failure).contains("Broken pipe")) {
      error(
          failure instanceof ConfigException
              ? String.valueOf(failure.getMessage())
              : Causes.oneLine(failure));
      trace(failure);
    }
  }

  void trace(Throwable failure) {
    if (verbose) {
      StringWriter trace = new StringWriter();
      failure.printStackTrace(new PrintWriter(trace));
      (logsJson() ? Stream.of(trace.toString()) : trace.toString().replace("\t", "  ").lines())
          .forEach(line -> log("debug", line, Map.of()));
    }
  }

  /** The details are for JSON logs, where a machine can use them. */
  synchronized void log(String level, String message, Map<String, ?> details) {
    // Results come first where both streams share a screen. This flush never throws.
    helpWriter().flush();
    progress("");
    if (logsJson()) {
      Map<String, @Nullable Object> entry =
          JsonOutput.object(
              List.of("time", "level", "message"),
              List.of(Instant.now(), level, secrets.redact(message)));
      entry.putAll(details);
      err.print(JsonOutput.text(entry) + "\n");
    } else {
      err.print(
          (level.equals("info") ? "" : level + ": ")
              + Text.printable(secrets.redact(message))
              + "\n");
    }
    err.flush();
  }

  /** Replaces the progress line. An empty one removes it. */
  synchronized void progress(String line) {
    if (showsProgress || !line.isEmpty()) {
      err.print(ERASE_LINE + line);
      err.flush();
    }
    showsProgress = !line.isEmpty();
  }

  public void flush() {
    try {
      if (!broken) {
        out.flush();
      }
    } catch (IOException e) {
      throw new OutputClosed(e);
    }
  }

  private static final class OutputClosed extends UncheckedIOException {
    OutputClosed(IOException cause) {
      super("cannot write to standard output", cause);
    }
  }
}

package io.feedberg.parse.records;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import io.feedberg.config.FeedException;
import io.feedberg.parse.Document;
import io.feedberg.parse.Entry;
import io.feedberg.parse.Text;
import java.io.IOException;
import java.io.Reader;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** A record on each line. Each line is parsed alone, so that a bad one spoils no other. */
record JsonLines(Text text) implements Document.Records {
  /** How much of a line that cannot be read is kept to show. */
  private static final int KEPT_CHARS = 64 << 10;

  @Override
  public void scan(Predicate<Entry> visitor) {
    JsonFields fields = new JsonFields(text.feed());
    try (Reader reader = text.open()) {
      Lines lines = new Lines(reader);
      boolean wanted = true;
      while (wanted && lines.advance()) {
        wanted = visitLine(lines, fields, visitor);
      }
    } catch (IOException e) {
      throw text.unreadable(e);
    }
  }

  /** Where files were joined without a line break between them, a line has two records. */
  private static boolean visitLine(Lines lines, JsonFields fields, Predicate<Entry> visitor)
      throws IOException {
    String position = "line " + lines.number();
    String line = bare(lines.text());
    if (lines.isTooLong()) {
      return visitor.test(faulty(position, line, EntrySize.TOO_LARGE));
    }
    try (JsonParser parser = JsonParsers.FACTORY.createParser(line)) {
      while (parser.nextToken() != null) {
        if (!visitor.test(fields.entry(parser, position))) {
          return false;
        }
      }
      return true;
    } catch (JsonProcessingException e) {
      if (!lines.isTerminated() && line.startsWith("{") && endsEarly(line, e)) {
        throw new FeedException(position + ": " + JsonParsers.CUT_OFF, e);
      }
      return visitor.test(faulty(position, line, JsonParsers.problem(e)));
    }
  }

  private static boolean endsEarly(String line, JsonProcessingException e) {
    return !line.endsWith("}") || JsonParsers.problem(e).equals(JsonParsers.CUT_OFF);
  }

  /** Without a joined file's byte order mark, or the comma of lines copied out of an array. */
  private static String bare(String line) {
    String bare = (line.startsWith("\uFEFF") ? line.substring(1) : line).trim();
    return bare.endsWith("},") ? bare.substring(0, bare.length() - 1) : bare;
  }

  private static Entry faulty(String position, String line, String fault) {
    String kept = line.substring(0, Math.min(line.length(), KEPT_CHARS));
    List<String> values = kept.isEmpty() ? List.of() : List.of(kept);
    return new Entry(position, Map.of(JsonFields.TEXT, values), List.of(), fault);
  }
}

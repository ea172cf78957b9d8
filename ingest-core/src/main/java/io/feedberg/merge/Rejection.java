package io.feedberg.merge;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import io.feedberg.conform.Field;
import io.feedberg.conform.Reject;
import io.feedberg.conform.Row;
import java.io.IOException;
import java.io.Serializable;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** An entry for the rejects table. */
public record Rejection(
    String feed, String document, @Nullable String delivery, Instant fetched, Reject entry)
    implements Serializable {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxNameLength(Integer.MAX_VALUE)
                  .build())
          .build();

  static Rejection of(SourceDocument document, Reject entry) {
    return new Rejection(
        document.feed(), document.name(), document.delivery(), document.fetched(), entry);
  }

  /** Whether a reject has such an id, or where its key could not be read, such a value. */
  public static boolean mayBeOf(@Nullable String id, String raw, Predicate<String> ids) {
    if (id != null) {
      return ids.test(id);
    }
    try (JsonParser json = JSON.createParser(raw)) {
      while (json.nextToken() != null) {
        if (json.currentToken().isScalarValue() && ids.test(json.getText())) {
          return true;
        }
      }
      return false;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Rejection ofDuplicate(Version version) {
    Row row = EncodedRow.decode(version);
    StringWriter raw = new StringWriter();
    try (JsonGenerator out = JSON.createGenerator(raw)) {
      out.writeStartObject();
      out.writeStringField("id", row.id());
      write(
          out,
          "published",
          row.published() == null ? List.of() : List.of(row.published().toString()));
      write(out, "updated", row.updated() == null ? List.of() : List.of(row.updated().toString()));
      for (Row.Cell cell : row.cells()) {
        if (cell.field().placement() != Field.Placement.NESTED) {
          write(out, cell.field().key(), cell.values());
        }
      }
      out.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return of(
        version.document(),
        new Reject(
            row.position(),
            raw.toString(),
            "a later record has the same key and other values",
            row.id()));
  }

  private static void write(JsonGenerator out, String name, List<String> values)
      throws IOException {
    if (values.size() == 1) {
      out.writeStringField(name, values.get(0));
    } else if (values.size() > 1) {
      out.writeFieldName(name);
      out.writeArray(values.toArray(String[]::new), 0, values.size());
    }
  }
}

package io.feedberg.merge;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.feedberg.conform.Reject;
import io.feedberg.conform.Row;
import java.io.IOException;
import java.io.Serializable;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An entry for the rejects table. */
public record Rejection(
    String feed, String document, @Nullable String delivery, Instant fetched, Reject entry)
    implements Serializable {
  private static final JsonFactory JSON = new JsonFactory();

  static Rejection of(SourceDocument document, Reject entry) {
    return new Rejection(
        document.feed(), document.name(), document.delivery(), document.fetched(), entry);
  }

  static Rejection ofDuplicate(Version version) {
    Row row = RowCodec.decode(version);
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
        write(out, cell.field().key(), cell.values());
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

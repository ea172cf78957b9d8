package io.feedberg.cli.output;

import io.feedberg.run.RunRecord;
import io.feedberg.runlog.RunRows;
import io.feedberg.storage.RowJson;
import java.util.Collection;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;

/** Values as JSON. Times are ISO 8601, and characters that a terminal would obey are escaped. */
public final class JsonOutput {

  private JsonOutput() {}

  /** A run, as the run log has it. */
  public static Map<String, @Nullable Object> fields(RunRecord run) {
    Map<String, @Nullable Object> fields = RowJson.fields(RunRows.RUN.toRow(run));
    if (!run.tables().isEmpty()) {
      Map<String, Object> tables = new LinkedHashMap<>();
      run.tables().forEach((name, record) -> tables.put(name, fields(record)));
      fields.put("tables", tables);
    }
    return fields;
  }

  public static Map<String, @Nullable Object> object(List<String> names, List<?> values) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    for (int i = 0; i < names.size(); i++) {
      fields.put(
          fields.containsKey(names.get(i)) ? names.get(i) + "_" + (i + 1) : names.get(i),
          values.get(i));
    }
    return fields;
  }

  static String text(Object value) {
    return escapeControls(RowJson.text(value));
  }

  /** JSON escapes only the first 32 by itself. */
  private static String escapeControls(String json) {
    StringBuilder safe = new StringBuilder();
    int copied = 0;
    for (int i = 0; i < json.length(); i++) {
      if (json.charAt(i) >= 0x7F && Text.isControl(json.charAt(i))) {
        safe.append(json, copied, i)
            .append("\\u")
            .append(HexFormat.of().toHexDigits(json.charAt(i)));
        copied = i + 1;
      }
    }
    return copied == 0 ? json : safe.append(json, copied, json.length()).toString();
  }

  static String cell(@Nullable Object value) {
    return value instanceof Record || value instanceof Map || value instanceof Collection
        ? text(value)
        : RowJson.cell(value);
  }
}

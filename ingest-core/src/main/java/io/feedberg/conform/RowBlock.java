package io.feedberg.conform;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.feedberg.bytes.ByteWriter;
import io.feedberg.parse.CellBlock;
import java.util.ArrayList;
import java.util.List;

/**
 * Rows that each have one value or none for the same fields, in canonical text within one array.
 */
public final class RowBlock {
  private final List<Field> fields;
  private final ByteWriter text;
  private final int stride;

  /** For each row, the start and the end of its id, and then of each field's value. */
  final int[] bounds;

  final long[] numbers;
  final long[] published;
  final long[] updated;
  int rows;

  RowBlock(List<Field> fields, ByteWriter text, int capacity) {
    this.fields = fields;
    this.text = text;
    stride = 2 * (1 + fields.size());
    bounds = new int[capacity * stride];
    numbers = new long[capacity];
    published = new long[capacity];
    updated = new long[capacity];
  }

  public List<Field> fields() {
    return fields;
  }

  public int rows() {
    return rows;
  }

  public ByteWriter text() {
    return text;
  }

  /**
   * Starts and ends in the text: of a row's id from {@link #first}, and then of each field's value.
   */
  public int[] bounds() {
    return bounds;
  }

  public int first(int row) {
    return row * stride;
  }

  /** Its {@linkplain CellBlock#position position}. */
  public long number(int row) {
    return numbers[row];
  }

  /** In microseconds, or {@link IsoTimes#NONE}. */
  public long published(int row) {
    return published[row];
  }

  public long updated(int row) {
    return updated[row];
  }

  Row row(int row) {
    List<Row.Cell> cells = new ArrayList<>();
    for (int field = 0; field < fields.size(); field++) {
      String value = text(first(row) + 2 * (1 + field));
      cells.add(new Row.Cell(fields.get(field), value.isEmpty() ? List.of() : List.of(value)));
    }
    return new Row(
        text(first(row)),
        CellBlock.position(numbers[row]),
        IsoTimes.instant(published[row]),
        IsoTimes.instant(updated[row]),
        List.of(),
        List.of(),
        cells,
        false);
  }

  String text(int at) {
    return new String(text.array(), bounds[at], bounds[at + 1] - bounds[at], UTF_8);
  }
}

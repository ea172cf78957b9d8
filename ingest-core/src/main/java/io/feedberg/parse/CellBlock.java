package io.feedberg.parse;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.feedberg.bytes.ByteWriter;
import io.feedberg.bytes.LongList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Some rows of a table, with their cells as UTF-8 in one array. It says the same as their {@link
 * Entry entries} would, without an object for each cell.
 */
public final class CellBlock {
  private static final int BYTES = 256 << 10;
  private static final int CELLS = 32 << 10;

  private final List<String> header;
  private final int columns;
  private final ByteWriter text;
  private final LongList numbers = new LongList();
  private final Map<Integer, Entry> faulty = new HashMap<>();

  /** Each cell's start and end. */
  private int[] bounds;

  private int used;
  private long faultyChars;

  /** With a cell for each of these keys. */
  public CellBlock(List<String> header) {
    this(header, 1 << 10, 0);
  }

  private CellBlock(List<String> header, int bytes, int bounds) {
    this.header = header;
    columns = header.size();
    text = new ByteWriter(bytes);
    this.bounds = new int[bounds];
  }

  /** An empty one for the rows that follow, which will take about as much room. */
  public CellBlock next() {
    return new CellBlock(header, Math.min(text.size(), BYTES) * 9 / 8, used * 9 / 8);
  }

  public boolean isFull() {
    return text.size() + faultyChars >= BYTES || used >= 2 * CELLS;
  }

  /** Starts a row whose cells are empty. */
  private int addRow(long number) {
    numbers.add(number);
    int first = used;
    used += 2 * columns;
    if (used > bounds.length) {
      bounds = Arrays.copyOf(bounds, 2 * used);
    }
    return first;
  }

  /**
   * Adds some cells of a row.
   *
   * @param cells the start and end of each in the bytes, from left to right
   * @param taken which of them goes into each column; one past the last is empty
   */
  public void add(long number, byte[] bytes, int[] cells, int[] taken) {
    int at = addRow(number);
    if (cells.length > 0) {
      int shift = text.size() - cells[0];
      text.put(bytes, cells[0], cells[cells.length - 1] - cells[0]);
      int[] all = bounds;
      for (int column = 0; column < taken.length && 2 * taken[column] < cells.length; column++) {
        all[at++] = cells[2 * taken[column]] + shift;
        all[at++] = cells[2 * taken[column] + 1] + shift;
      }
    }
  }

  /**
   * Adds a row whose fields follow the header, with a value at most. If it is faulty, it may have
   * any.
   */
  public void add(long number, Entry entry) {
    int at = addRow(number);
    if (entry.fault() != null) {
      faulty.put(rows() - 1, entry);
      faultyChars +=
          entry.fields().values().stream().flatMap(List::stream).mapToLong(String::length).sum();
      return;
    }
    for (List<String> values : entry.fields().values()) {
      byte[] cell = values.isEmpty() ? new byte[0] : values.get(0).getBytes(UTF_8);
      bounds[at++] = text.size();
      bounds[at++] = text.put(cell, 0, cell.length).size();
    }
  }

  /**
   * The same rows with more columns, and without some values.
   *
   * @param added the value of each further column
   * @param amend does the same to a faulty row
   */
  CellBlock amended(
      List<String> wider, List<String> added, Set<String> nulls, UnaryOperator<Entry> amend) {
    CellBlock block = new CellBlock(wider, text.size(), 2 * rows() * wider.size());
    block.text.put(text.array(), 0, text.size());
    int[] constants = new int[2 * added.size()];
    for (int i = 0; i < added.size(); i++) {
      byte[] value = nulls.contains(added.get(i)) ? new byte[0] : added.get(i).getBytes(UTF_8);
      constants[2 * i] = block.text.size();
      constants[2 * i + 1] = block.text.put(value, 0, value.length).size();
    }
    BitSet lengths = new BitSet();
    nulls.forEach(value -> lengths.set(value.getBytes(UTF_8).length));
    for (int row = 0; row < rows(); row++) {
      int at = block.addRow(number(row));
      for (int column = 0; column < columns; column++) {
        if (!lengths.get(end(row, column) - start(row, column))
            || !nulls.contains(cell(row, column))) {
          block.bounds[at + 2 * column] = start(row, column);
          block.bounds[at + 2 * column + 1] = end(row, column);
        }
      }
      System.arraycopy(constants, 0, block.bounds, at + 2 * columns, constants.length);
    }
    faulty.forEach((row, entry) -> block.faulty.put(row, amend.apply(entry)));
    return block;
  }

  public int rows() {
    return numbers.size();
  }

  /** As a spreadsheet shows it. */
  public long number(int row) {
    return numbers.get(row);
  }

  public static String position(long number) {
    return "row " + number;
  }

  public boolean isFaulty(int row) {
    return !faulty.isEmpty() && faulty.containsKey(row);
  }

  /** What the cells stand in. Whoever has been handed the block may add to it. */
  public ByteWriter text() {
    return text;
  }

  /** The start and the end of each cell, row after row. */
  public int[] bounds() {
    return bounds;
  }

  private int start(int row, int column) {
    return bounds[2 * (row * columns + column)];
  }

  private int end(int row, int column) {
    return bounds[2 * (row * columns + column) + 1];
  }

  /** How many of these rows have a value in the column. */
  public int filled(int column, int from, int to) {
    int filled = 0;
    for (int at = 2 * (from * columns + column), end = 2 * to * columns;
        at < end;
        at += 2 * columns) {
      filled += bounds[at] < bounds[at + 1] ? 1 : 0;
    }
    return filled;
  }

  public boolean isEmpty(int row, int column) {
    return start(row, column) == end(row, column);
  }

  public String cell(int row, int column) {
    return new String(
        text.array(), start(row, column), end(row, column) - start(row, column), UTF_8);
  }

  public Entry entry(int row) {
    if (isFaulty(row)) {
      return Objects.requireNonNull(faulty.get(row));
    }
    Map<String, List<String>> fields = new LinkedHashMap<>();
    for (int column = 0; column < columns; column++) {
      fields.put(header.get(column), isEmpty(row, column) ? List.of() : List.of(cell(row, column)));
    }
    return new Entry(position(number(row)), fields, List.of(), null);
  }
}

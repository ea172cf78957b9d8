package io.feedberg.parse.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.feedberg.bytes.ByteWriter;
import java.util.AbstractList;
import java.util.List;
import java.util.RandomAccess;

/** One row's cells, which are decoded only when they are asked for. */
final class Utf8Cells extends AbstractList<String> implements RandomAccess {
  final byte[] bytes;

  /** The start and the end of each, from left to right. */
  final int[] bounds;

  Utf8Cells(byte[] bytes, int[] bounds) {
    this.bytes = bytes;
    this.bounds = bounds;
  }

  static Utf8Cells of(List<String> cells) {
    ByteWriter text = new ByteWriter(16 * cells.size());
    int[] bounds = new int[2 * cells.size()];
    for (int i = 0; i < cells.size(); i++) {
      byte[] cell = cells.get(i).getBytes(UTF_8);
      bounds[2 * i] = text.size();
      bounds[2 * i + 1] = text.put(cell, 0, cell.length).size();
    }
    return new Utf8Cells(text.array(), bounds);
  }

  @Override
  public String get(int index) {
    return new String(bytes, bounds[2 * index], bounds[2 * index + 1] - bounds[2 * index], UTF_8);
  }

  @Override
  public int size() {
    return bounds.length >> 1;
  }

  /** One of a cell's bytes, from 0 to 255, and 0 past its end or the row's. */
  int byteAt(int cell, int index) {
    return 2 * cell < bounds.length && bounds[2 * cell] + index < bounds[2 * cell + 1]
        ? bytes[bounds[2 * cell] + index] & 0xFF
        : 0;
  }

  boolean isEmpty(int cell) {
    return 2 * cell >= bounds.length || bounds[2 * cell] == bounds[2 * cell + 1];
  }

  /** In any script. */
  boolean hasDigit() {
    boolean isAscii = true;
    for (int cell = 0; cell < bounds.length; cell += 2) {
      for (int at = bounds[cell]; at < bounds[cell + 1]; at++) {
        if (bytes[at] >= '0' && bytes[at] <= '9') {
          return true;
        }
        isAscii &= bytes[at] >= 0;
      }
    }
    return !isAscii && stream().anyMatch(cell -> cell.chars().anyMatch(Character::isDigit));
  }
}

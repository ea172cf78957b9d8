package io.feedberg.storage.parquet;

import java.util.Arrays;
import org.apache.parquet.column.ParquetProperties;
import org.jspecify.annotations.Nullable;

/** Numbers a column chunk's different values, for as long as that pays. */
final class ValueDictionary {
  /** A column with so many values, and hardly a repeat, gets no dictionary. */
  private static final int FIRST_LOOK = 512;

  private static final int MOST_PROBES = 64;

  private final PlainValues values;
  private long[] prints = new long[8];

  /** Open addressing: each slot is empty, or an ID plus one. */
  private int[] slots = new int[16];

  private long uses;

  ValueDictionary(int width) {
    values = new PlainValues(width, 4);
  }

  PlainValues values() {
    return values;
  }

  /**
   * The IDs of a page's values, or null where too few repeat. After that it is of no further use,
   * and has only the values of the earlier pages.
   *
   * @param rows how many rows the values stand for
   */
  int @Nullable [] encode(PlainValues page, int rows) {
    int known = values.count();
    int[] ids = new int[page.count()];
    boolean pays = true;
    for (int i = 0; pays && i < ids.length; i++) {
      ids[i] = idOf(page, i);
      pays =
          ids[i] >= 0
              && !(i == FIRST_LOOK
                  && rows == ids.length
                  && values.count() - known > FIRST_LOOK * 63 / 64);
    }
    uses += rows;
    if (pays
        && values.count() <= uses * 3 / 4
        && values.size() <= ParquetProperties.DEFAULT_DICTIONARY_PAGE_SIZE) {
      return ids;
    }
    values.truncate(known);
    return null;
  }

  /** Negative where values collide so often that they must have been made to. */
  private int idOf(PlainValues page, int index) {
    long print = page.fingerprint(index);
    int slot = slotOf(print);
    for (int probes = 0; slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
      int id = slots[slot] - 1;
      if (prints[id] == print && values.isSame(id, page, index)) {
        return id;
      } else if (++probes == MOST_PROBES) {
        return -1;
      }
    }
    int id = values.count();
    values.add(page, index);
    prints[id] = print;
    slots[slot] = id + 1;
    if (values.count() == prints.length) {
      grow();
    }
    return id;
  }

  private int slotOf(long print) {
    return (int) (((print ^ print >>> 32) * 0x9E3779B97F4A7C15L) >>> 40) & (slots.length - 1);
  }

  private void grow() {
    prints = Arrays.copyOf(prints, 4 * prints.length);
    slots = new int[2 * prints.length];
    for (int id = 0; id < values.count(); id++) {
      int slot = slotOf(prints[id]);
      while (slots[slot] != 0) {
        slot = (slot + 1) & (slots.length - 1);
      }
      slots[slot] = id + 1;
    }
  }
}

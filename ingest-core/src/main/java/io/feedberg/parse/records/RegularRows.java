package io.feedberg.parse.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.feedberg.config.FileLayout;
import io.feedberg.config.Limits;
import io.feedberg.parse.Text;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.Predicate;

/**
 * Splits delimited text as bytes, for as long as it keeps to RFC 4180. It reports no fault: at the
 * first row that is in any way unusual it stops, and {@link CsvRows} takes over.
 */
final class RegularRows {
  /** What {@link #scan} returns if nothing is left to do. */
  static final long DONE = -1;

  private static final int FIRST_READ = 16 << 10;
  private static final int READ = 128 << 10;
  private static final int LONGEST_ROW = 1 << 20;

  private static final byte TEXT = 0;
  private static final byte CELL_END = 1;
  private static final byte QUOTE = 2;
  private static final byte NOT_ASCII = 3;

  private static final int CUT_OFF = -1;
  private static final int IRREGULAR = -2;

  private final InputStream in;
  private final int delimiter;
  private final int quote;
  private final byte[] kinds = new byte[256];

  /** Rows keep it, so each read gets a new one. */
  private byte[] bytes = {};

  private int size;

  /** After the last line break. */
  private int limit;

  private boolean ended;
  private long number;

  private int[] bounds = new int[64];
  private int width;
  private final BitSet escaped = new BitSet();
  private boolean isAscii;

  private RegularRows(InputStream in, char delimiter, char quote) {
    this.in = in;
    this.delimiter = delimiter;
    this.quote = quote;
    Arrays.fill(kinds, 0x80, 0x100, NOT_ASCII);
    kinds['\n'] = CELL_END;
    kinds['\r'] = CELL_END;
    kinds[delimiter] = CELL_END;
    if (quote != FileLayout.NO_QUOTE) {
      kinds[quote] = QUOTE;
    }
  }

  /**
   * Hands over rows until the visitor returns false. Returns how many it has passed, or {@link
   * #DONE}.
   */
  static long scan(Text text, char delimiter, Predicate<CsvRow> visitor) {
    FileLayout settings = text.feed().layout();
    if (settings.escape() == FileLayout.Escape.BACKSLASH
        || delimiter > 0x7F
        || delimiter == settings.quote()
        || (settings.quote() > 0x7F && settings.quote() != FileLayout.NO_QUOTE)) {
      return 0;
    }
    try (InputStream in = text.openUtf8()) {
      return new RegularRows(in, delimiter, settings.quote()).scan(visitor);
    } catch (IOException e) {
      throw text.unreadable(e);
    }
  }

  private long scan(Predicate<CsvRow> visitor) throws IOException {
    for (int start = 0; ; ) {
      int end = start < limit ? split(start) : CUT_OFF;
      if (end == CUT_OFF && !ended && size - start < LONGEST_ROW) {
        read(start);
        start = 0;
      } else if (end < 0 || !(isAscii || isValid(start, end))) {
        return ended && start == size ? DONE : number;
      } else {
        number++;
        Utf8Cells cells = cells();
        if (cells.bounds.length > 0 && !visitor.test(new CsvRow(number, cells, width, null))) {
          return DONE;
        }
        start = end;
      }
    }
  }

  /** Keeps what follows the start, and ends the text with a line break. */
  private void read(int start) throws IOException {
    int kept = size - start;
    int wanted = Math.max(kept, size == 0 ? FIRST_READ : READ);
    byte[] more = new byte[kept + wanted + 1];
    System.arraycopy(bytes, start, more, 0, kept);
    int count = in.readNBytes(more, kept, wanted);
    bytes = more;
    size = kept + count;
    ended = count < wanted;
    if (ended) {
      bytes[size++] = '\n';
    }
    // A carriage return at the very end may yet have its line feed to come.
    limit = bytes[size - 1] == '\r' ? size - 1 : size;
    while (limit > 0 && bytes[limit - 1] != '\n' && bytes[limit - 1] != '\r') {
      limit--;
    }
  }

  /** Finds the bounds of a row's cells, and returns where the next row starts. */
  private int split(int rowStart) {
    byte[] text = bytes;
    byte[] kind = kinds;
    width = 0;
    isAscii = true;
    for (int at = rowStart; ; at++) {
      int start = at;
      int end;
      if (text[at] == quote) {
        start++;
        end = closingQuote(start);
        at = end + 1;
        if (end < 0 || kind[text[at] & 0xFF] != CELL_END) {
          return end < 0 ? CUT_OFF : IRREGULAR;
        }
      } else {
        for (; ; at++) {
          while (kind[text[at] & 0xFF] == TEXT) {
            at++;
          }
          byte found = kind[text[at] & 0xFF];
          if (found == CELL_END) {
            break;
          } else if (found == QUOTE && text[start] <= ' ') {
            // It may open a cell, after blanks.
            return IRREGULAR;
          }
          isAscii &= found != NOT_ASCII;
        }
        end = at;
      }
      if (2 * width == bounds.length) {
        if (width > Limits.FIELDS) {
          return IRREGULAR;
        }
        bounds = Arrays.copyOf(bounds, 2 * Math.min(2 * width, Limits.FIELDS + 1));
      }
      bounds[2 * width] = start;
      bounds[2 * width++ + 1] = end;
      if (text[at] != delimiter) {
        return text[at] == '\r' && text[at + 1] == '\n' ? at + 2 : at + 1;
      }
    }
  }

  private int closingQuote(int start) {
    byte[] text = bytes;
    for (int at = start, end = limit; at < end; at++) {
      byte next = text[at];
      if (next == quote) {
        if (text[++at] != quote) {
          return at - 1;
        }
        escaped.set(width);
      } else if (next <= '\r') {
        isAscii &= next >= 0;
        if (next == '\r') {
          escaped.set(width);
        }
      }
    }
    escaped.clear();
    return CUT_OFF;
  }

  private boolean isValid(int start, int end) {
    return new String(bytes, start, end - start, UTF_8).indexOf('\uFFFD') < 0;
  }

  /** As {@link CsvRowBuilder} would make them. */
  private Utf8Cells cells() {
    if (!escaped.isEmpty()) {
      escaped.stream().forEach(this::unescape);
      escaped.clear();
    }
    int used = 0;
    for (int at = 0; at < 2 * width; at += 2) {
      if (bounds[at] < bounds[at + 1]
          && (bytes[bounds[at]] <= ' ' || bytes[bounds[at + 1] - 1] <= ' ')) {
        trim(at);
      }
      used = bounds[at] < bounds[at + 1] ? at + 2 : used;
    }
    int[] own = new int[used];
    System.arraycopy(bounds, 0, own, 0, used);
    return new Utf8Cells(bytes, own);
  }

  private void unescape(int cell) {
    int end = bounds[2 * cell + 1];
    int to = bounds[2 * cell];
    for (int at = to; at < end; at++) {
      byte next = bytes[at];
      at += next == quote || (next == '\r' && bytes[at + 1] == '\n') ? 1 : 0;
      bytes[to++] = next == '\r' ? (byte) '\n' : next;
    }
    bounds[2 * cell + 1] = to;
  }

  private void trim(int at) {
    for (int length; bounds[at] < bounds[at + 1] && (length = paddingAt(bounds[at])) > 0; ) {
      bounds[at] += length;
    }
    while (bounds[at] < bounds[at + 1]) {
      int last = bounds[at + 1] - 1;
      while ((bytes[last] & 0xC0) == 0x80) {
        last--;
      }
      if (paddingAt(last) == 0) {
        return;
      }
      bounds[at + 1] = last;
    }
  }

  /** The length of the character that starts there if it is padding, and otherwise 0. */
  private int paddingAt(int at) {
    int first = bytes[at] & 0xFF;
    int length = first < 0x80 ? 1 : first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
    int code = length == 1 ? first : first & (0x7F >> length);
    for (int i = 1; i < length; i++) {
      code = code << 6 | (bytes[at + i] & 0x3F);
    }
    return CsvRowBuilder.isPadding(code) ? length : 0;
  }
}

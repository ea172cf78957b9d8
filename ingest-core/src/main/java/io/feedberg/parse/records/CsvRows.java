package io.feedberg.parse.records;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import io.feedberg.config.FeedException;
import io.feedberg.config.Limits;
import io.feedberg.parse.Text;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Splits delimited text into rows, with FastCSV, and leaves out the empty ones. */
final class CsvRows extends AbstractBaseCsvCallbackHandler<CsvRow> {
  /** The quotes do not pair up, at least when the text is split at this delimiter. */
  static final class BadQuotes extends FeedException {
    BadQuotes(String message) {
      super(message);
    }
  }

  private final TerminatedReader reader;
  private long number;
  private List<String> cells = new ArrayList<>();
  private EntrySize size = new EntrySize();
  private boolean tooWide;

  private CsvRows(TerminatedReader reader) {
    this.reader = reader;
  }

  /** Hands over each row until the visitor returns false. */
  static void scan(Text text, char delimiter, Predicate<CsvRow> visitor) {
    try (TerminatedReader reader = new TerminatedReader(text.open())) {
      CsvRows handler = new CsvRows(reader);
      Iterator<CsvRow> rows =
          CsvReader.builder()
              .fieldSeparator(delimiter)
              .quoteCharacter(text.feed().layout().quote())
              .trimWhitespacesAroundQuotes(true)
              .allowExtraFields(true)
              .allowMissingFields(true)
              .maxBufferSize(Limits.ENTRY_CHARS)
              .build(handler, reader)
              .iterator();
      CsvRow row = handler.next(rows);
      while (row != null && visitor.test(row)) {
        row = handler.next(rows);
      }
    } catch (IOException e) {
      throw text.unreadable(e);
    }
  }

  private @Nullable CsvRow next(Iterator<CsvRow> rows) throws IOException {
    try {
      CsvRow row = rows.hasNext() ? rows.next() : null;
      if (row != null && reader.ended) {
        throw badQuotes("a quote is never closed, so the file may be cut off");
      }
      return row;
    } catch (UncheckedIOException e) {
      throw e.getCause();
    } catch (CsvParseException e) {
      throw badQuotes(
          String.valueOf(e.getCause()).contains("buffer size")
              ? "a cell has more than "
                  + Limits.ENTRY_CHARS
                  + " characters, or a quote is never closed"
              : "text follows a closing quote; a quote is missing, or one within a cell is not doubled (if quotes are plain text here, set `quote: none`)");
    }
  }

  private BadQuotes badQuotes(String problem) {
    return new BadQuotes("row " + number + ": " + problem);
  }

  @Override
  protected void handleBegin(long startingLineNumber) {
    number++;
    cells = new ArrayList<>(cells.size());
    size = new EntrySize();
    tooWide = false;
  }

  @Override
  protected void handleField(int index, char[] buffer, int offset, int length, boolean quoted) {
    int start = offset;
    int end = offset + length;
    while (start < end && isPadding(buffer[start])) {
      start++;
    }
    while (start < end && isPadding(buffer[end - 1])) {
      end--;
    }
    if (start == end) {
      return;
    }
    tooWide |= index > Limits.FIELDS;
    if (!tooWide && size.admits(end - start)) {
      while (cells.size() < index) {
        cells.add("");
      }
      String cell = new String(buffer, start, end - start);
      cells.add(quoted ? withUnixLineBreaks(cell) : cell);
    }
  }

  @Override
  protected @Nullable CsvRow buildRecord() {
    String fault = tooWide ? "it has more than " + Limits.FIELDS + " cells" : size.fault();
    boolean empty = cells.isEmpty() && fault == null && !reader.ended;
    return empty ? null : new CsvRow(number, cells, getFieldCount(), fault);
  }

  /** Saving a file on another system must not count as an edit of its rows. */
  private static String withUnixLineBreaks(String cell) {
    return cell.indexOf('\r') < 0 ? cell : cell.replace("\r\n", "\n").replace('\r', '\n');
  }

  /** Also the no-break space of pasted text, and the byte order mark of files that were joined. */
  private static boolean isPadding(char c) {
    return c <= ' ' || c == '\u00A0' || c == '\uFEFF';
  }

  /**
   * Ends the text with a line break. FastCSV closes an open quote silently at the end of its input,
   * and this way only such a row gets as far as the end.
   */
  private static final class TerminatedReader extends FilterReader {
    private boolean terminated;
    private boolean ended;

    TerminatedReader(Reader in) {
      super(in);
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
      int count = terminated ? -1 : in.read(buffer, offset, length);
      if (count < 0 && !terminated) {
        terminated = true;
        buffer[offset] = '\n';
        return 1;
      }
      ended = count < 0;
      return count;
    }
  }
}

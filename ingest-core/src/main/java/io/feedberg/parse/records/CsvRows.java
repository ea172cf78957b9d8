package io.feedberg.parse.records;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import io.feedberg.config.FeedException;
import io.feedberg.config.FileLayout;
import io.feedberg.config.Limits;
import io.feedberg.parse.Text;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.Iterator;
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

  private static final String ADVICE =
      " (if a quote is written \\\", set `escape: backslash`; if quotes are plain text, `quote: none`)";

  private final TerminatedReader reader;
  private final @Nullable BackslashReader escapes;
  private long number;
  private CsvRowBuilder cells = new CsvRowBuilder(0);

  private CsvRows(TerminatedReader reader, @Nullable BackslashReader escapes) {
    this.reader = reader;
    this.escapes = escapes;
  }

  /** Hands over each row until the visitor returns false. */
  static void scan(Text text, char delimiter, Predicate<CsvRow> visitor) {
    FileLayout settings = text.feed().layout();
    try (Reader plain = text.open()) {
      BackslashReader escapes =
          settings.escape() == FileLayout.Escape.BACKSLASH
              ? new BackslashReader(plain, settings.quote(), delimiter)
              : null;
      TerminatedReader reader = new TerminatedReader(escapes == null ? plain : escapes);
      CsvRows handler = new CsvRows(reader, escapes);
      Iterator<CsvRow> rows =
          CsvReader.builder()
              .fieldSeparator(delimiter)
              .quoteCharacter(settings.quote())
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
        throw badQuotes("a quote is never closed, so the file may be cut off" + ADVICE);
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
              : "text follows a closing quote; a quote is missing, or one within a cell is not doubled"
                  + ADVICE);
    }
  }

  private BadQuotes badQuotes(String problem) {
    return new BadQuotes("row " + number + ": " + problem);
  }

  @Override
  protected void handleBegin(long startingLineNumber) {
    number++;
    cells = new CsvRowBuilder(cells.extent());
  }

  @Override
  protected void handleField(int index, char[] buffer, int offset, int length, boolean quoted) {
    if (length > 0) {
      String written = new String(buffer, offset, length);
      String cell = escapes == null ? written : escapes.unmasked(written);
      cells.add(index, quoted ? CsvRowBuilder.withUnixLineBreaks(cell) : cell);
    }
  }

  @Override
  protected @Nullable CsvRow buildRecord() {
    return cells.isEmpty() && !reader.ended ? null : cells.build(number, getFieldCount());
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

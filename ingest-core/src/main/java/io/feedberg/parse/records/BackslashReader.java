package io.feedberg.parse.records;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;

/**
 * Hides what a backslash escapes from FastCSV, which knows only doubled quotes. The masks are
 * noncharacters. A backslash before anything else stays, as in {@code \N} and {@code C:\data}.
 */
final class BackslashReader extends Reader {
  private static final char QUOTE = '\uFDD0';
  private static final char DELIMITER = '\uFDD1';
  private static final char LINE_BREAK = '\uFDD2';

  private final BufferedReader text;
  private final char quote;
  private final char delimiter;

  BackslashReader(Reader text, char quote, char delimiter) {
    this.text = new BufferedReader(text);
    this.quote = quote;
    this.delimiter = delimiter;
  }

  String unmasked(String cell) {
    return cell.replace(QUOTE, quote).replace(DELIMITER, delimiter).replace(LINE_BREAK, '\n');
  }

  @Override
  public int read(char[] buffer, int offset, int length) throws IOException {
    for (int count = 0; count < length; count++) {
      int c = text.read();
      if (c < 0) {
        return count == 0 ? -1 : count;
      }
      buffer[offset + count] = c == '\\' ? escaped() : (char) c;
    }
    return length;
  }

  private char escaped() throws IOException {
    if (take(quote)) {
      return QUOTE;
    } else if (take(delimiter)) {
      return DELIMITER;
    } else if (take('\n')) {
      return LINE_BREAK;
    } else if (take('\r')) {
      take('\n');
      return LINE_BREAK;
    }
    take('\\');
    return '\\';
  }

  private boolean take(char wanted) throws IOException {
    text.mark(1);
    boolean taken = text.read() == wanted;
    if (!taken) {
      text.reset();
    }
    return taken;
  }

  @Override
  public void close() throws IOException {
    text.close();
  }
}

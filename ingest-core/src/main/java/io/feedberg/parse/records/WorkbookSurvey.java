package io.feedberg.parse.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.ctc.wstx.exc.WstxLazyException;
import io.feedberg.config.FeedException;
import io.feedberg.config.Limits;
import io.feedberg.parse.Text;
import io.feedberg.parse.posts.markup.Bounds;
import io.feedberg.parse.posts.markup.Content;
import io.feedberg.parse.posts.markup.Node;
import io.feedberg.parse.posts.markup.StrictParser;
import io.feedberg.source.Payload;
import io.feedberg.source.ZipArchive;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import javax.xml.stream.XMLStreamException;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;

/**
 * One pass over all parts of a workbook, which holds it to the limits and checks its checksums.
 * fastexcel does neither, and keeps a whole row and all shared strings in memory.
 */
final class WorkbookSurvey implements StrictParser.Handler {
  /** What a kept element costs besides its text, in bytes. */
  private static final int ELEMENT_BYTES = 56;

  private static final Set<String> KEPT = Set.of("si", "xf", "numFmt", "sheet", "Relationship");
  private static final Pattern CELL_ADDRESS = Pattern.compile("[$A-Za-z]{1,3}[$\\d]+");

  private final long mostKept = Runtime.getRuntime().maxMemory() / 3;
  private final Deque<String> open = new ArrayDeque<>();
  private final Bounds names = new Bounds();
  private long kept;
  private long rowChars;
  private boolean keeping;
  private boolean inRow;
  private boolean awaitsResult;
  private boolean yieldsText;
  private boolean hasStyles;
  private boolean lacksResults;

  private WorkbookSurvey() {}

  static WorkbookSurvey of(Payload payload) throws IOException {
    WorkbookSurvey survey = new WorkbookSurvey();
    try (ZipArchive zip = ZipArchive.open(payload.body().file())) {
      if (!zip.isWorkbook()) {
        throw new FeedException(
            "the document is a ZIP file but no Excel workbook: an archive needs a name that ends in .zip, and cannot lie in another;"
                + " save any other spreadsheet as .xlsx or CSV");
      }
      for (String part : zip.names()) {
        try (InputStream bytes = zip.open(part)) {
          survey.read(bytes);
          IOUtils.consume(bytes);
        }
      }
    }
    return survey;
  }

  boolean hasStyles() {
    return hasStyles;
  }

  /** Whether a formula was saved without its value, as programs other than spreadsheets do. */
  boolean lacksResults() {
    return lacksResults;
  }

  private void read(InputStream part) throws IOException {
    open.clear();
    try {
      StrictParser.parse(
          new InputStreamReader(BOMInputStream.builder().setInputStream(part).get(), UTF_8), this);
    } catch (XMLStreamException | WstxLazyException notXml) {
      // It is a picture or the like, or else fastexcel stops at the same place and reports it.
      if (notXml.getCause() instanceof IOException unreadable) {
        throw unreadable;
      }
    }
  }

  @Override
  public void open(String written, Map<String, String> attributes) {
    String name = written.substring(written.indexOf(':') + 1);
    open.push(name);
    Bounds.checkDepth(open.size());
    names.admit(written);
    if (name.equals("row") || name.equals("si")) {
      inRow = true;
      rowChars = 0;
    }
    if (KEPT.contains(name) || (name.equals("f") && attributes.containsKey("ref"))) {
      keeping = true;
      keep(ELEMENT_BYTES + attributes.values().stream().mapToLong(String::length).sum());
    }
    switch (name) {
      case "cellXfs" -> hasStyles = true;
      case "c" -> openCell(attributes);
      case "f" -> awaitsResult = inRow && !yieldsText;
      default -> {}
    }
    charge(EntrySize.OVERHEAD);
  }

  private void openCell(Map<String, String> attributes) {
    String address = attributes.get("r");
    if (inRow && address != null && !CELL_ADDRESS.matcher(address).matches()) {
      throw new FeedException(
          "the workbook has a cell outside any sheet: " + Text.excerpt(address));
    }
    yieldsText = "str".equals(attributes.get("t")) || "inlineStr".equals(attributes.get("t"));
  }

  @Override
  public void add(Content text) {
    int length = Node.textOf(text).length();
    awaitsResult &= !"v".equals(open.peek());
    keep(keeping ? length : 0);
    charge(length);
  }

  @Override
  public void close() {
    String name = open.pop();
    lacksResults |= awaitsResult && name.equals("c");
    awaitsResult &= !name.equals("c");
    inRow &= !name.equals("row") && !name.equals("si");
    keeping &= !KEPT.contains(name) && !name.equals("f");
  }

  private void charge(int chars) {
    rowChars += inRow ? chars : 0;
    if (rowChars > Limits.ENTRY_CHARS) {
      throw new FeedException(
          "a row of the workbook has more than " + Limits.ENTRY_CHARS + " characters");
    }
  }

  private void keep(long bytes) {
    kept += bytes;
    if (kept > mostKept) {
      throw new FeedException(
          "the workbook's shared texts take more than %d MiB, a third of the heap: give Java more, or save it as CSV"
              .formatted(mostKept >> 20));
    }
  }
}

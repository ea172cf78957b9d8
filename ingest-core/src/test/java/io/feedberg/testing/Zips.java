package io.feedberg.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** ZIP files and workbooks, made from text. */
public final class Zips {
  /**
   * The styles are 0 general, 1 date, 2 date and time, 3 time, 4 post code, 5 price, 6 percent, 7
   * elapsed, 8 Japanese date.
   */
  private static final String STYLES =
      """
      <styleSheet><numFmts><numFmt numFmtId="164" formatCode="00000"/>
      <numFmt numFmtId="165" formatCode="[Red]#,##0.00 &quot;days&quot;"/></numFmts><cellXfs>
      <xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="22"/><xf numFmtId="21"/><xf numFmtId="164"/>
      <xf numFmtId="165"/><xf numFmtId="9"/><xf numFmtId="46"/><xf numFmtId="31"/></cellXfs></styleSheet>""";

  private Zips() {}

  /** Takes each member's name, and then its text or bytes. */
  public static byte[] zip(Object... members) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (int i = 0; i < members.length; i += 2) {
        zip.putNextEntry(new ZipEntry((String) members[i]));
        zip.write(
            members[i + 1] instanceof String text ? text.getBytes(UTF_8) : (byte[]) members[i + 1]);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /**
   * Takes each sheet's rows. The sheets are named S1, S2 and so on, and the one shared text is
   * "Rope".
   */
  public static byte[] workbook(String... sheets) {
    return zip(workbookParts(sheets));
  }

  public static Object[] workbookParts(String... sheets) {
    List<Object> parts = new ArrayList<>();
    StringBuilder tabs = new StringBuilder();
    StringBuilder links = new StringBuilder();
    for (int i = 1; i <= sheets.length; i++) {
      tabs.append("<sheet name='S%1$d' sheetId='%1$d' r:id='r%1$d'/>".formatted(i));
      links.append("<Relationship Id='r%1$d' Target='s%1$d.xml'/>".formatted(i));
      Collections.addAll(
          parts,
          "xl/s" + i + ".xml",
          "<worksheet><sheetData>" + sheets[i - 1] + "</sheetData></worksheet>");
    }
    String part =
        "<Override PartName='/xl/%1$s.xml' ContentType='application/vnd.openxmlformats-officedocument.spreadsheetml.%1$s+xml'/>";
    Collections.addAll(
        parts,
        "[Content_Types].xml",
        "<Types>" + part.formatted("styles") + part.formatted("sharedStrings") + "</Types>",
        "xl/workbook.xml",
        "<workbook xmlns:r='http://schemas.openxmlformats.org/officeDocument/2006/relationships'><workbookPr/><sheets>"
            + tabs
            + "</sheets></workbook>",
        "xl/_rels/workbook.xml.rels",
        "<Relationships>" + links + "</Relationships>",
        "xl/sharedStrings.xml",
        "<sst><si><r><t>Ro</t></r><r><t>pe</t></r></si></sst>",
        "xl/styles.xml",
        STYLES);
    return parts.toArray();
  }

  /** A row of cells, each of them text or a whole {@code <c>} element. */
  public static String row(int number, String... cells) {
    return Arrays.stream(cells)
        .map(
            cell ->
                cell.startsWith("<c") ? cell : "<c t='inlineStr'><is><t>" + cell + "</t></is></c>")
        .collect(Collectors.joining("", "<row r='" + number + "'>", "</row>"));
  }
}

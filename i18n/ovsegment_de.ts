<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="de">
  <context>
    <name>Interface</name>
    <message>
      <source>3D network</source>
      <translation>3D-Netz</translation>
    </message>
    <message>
      <source>A .safetensors file from training. If left out, the built-in weights for ground, vegetation and building.</source>
      <translation>Eine .safetensors-Datei aus einem Training. Ohne Angabe die eingebauten Gewichte für Boden, Vegetation und Gebäude.</translation>
    </message>
    <message>
      <source>A CSV file of image,X,Y,Z,col,row.</source>
      <translation>Eine CSV-Datei mit image,X,Y,Z,col,row.</translation>
    </message>
    <message>
      <source>A JSON file to write.</source>
      <translation>Eine JSON-Datei, die geschrieben wird.</translation>
    </message>
    <message>
      <source>A LAS, LAZ, COPC or PLY file, an ept.json, a virtual point cloud, or a folder of tiles.</source>
      <translation>Eine LAS-, LAZ-, COPC- oder PLY-Datei, eine ept.json, eine virtuelle Punktwolke oder ein Ordner mit Kacheln.</translation>
    </message>
    <message>
      <source>A PNG file to write, that shows the imagery on the cloud.</source>
      <translation>Eine PNG-Datei, die geschrieben wird und die Bilder auf der Wolke zeigt.</translation>
    </message>
    <message>
      <source>A camera file or project folder of COLMAP, Metashape, OpenDroneMap, Pix4D, BlocksExchange or RealityCapture, or an omega-phi-kappa table.</source>
      <translation>Eine Kameradatei oder ein Projektordner von COLMAP, Metashape, OpenDroneMap, Pix4D, BlocksExchange oder RealityCapture, oder eine Omega-Phi-Kappa-Tabelle.</translation>
    </message>
    <message>
      <source>A classified cloud file, an ept.json, a virtual point cloud, or a folder of tiles.</source>
      <translation>Eine klassifizierte Wolkendatei, eine ept.json, eine virtuelle Punktwolke oder ein Ordner mit Kacheln.</translation>
    </message>
    <message>
      <source>A classified cloud, in any point order, or polygons.</source>
      <translation>Eine klassifizierte Wolke in beliebiger Punktreihenfolge, oder Polygone.</translation>
    </message>
    <message>
      <source>A file of polygons, or xmin,ymin,xmax,ymax in the cloud's coordinates.</source>
      <translation>Eine Datei mit Polygonen, oder xmin,ymin,xmax,ymax in den Koordinaten der Wolke.</translation>
    </message>
    <message>
      <source>A file of polygons, or xmin,ymin,xmax,ymax in the cloud's coordinates. Points outside it stay as they are.</source>
      <translation>Eine Datei mit Polygonen, oder xmin,ymin,xmax,ymax in den Koordinaten der Wolke. Punkte außerhalb bleiben unverändert.</translation>
    </message>
    <message>
      <source>A folder with one PNG of LAS codes per photo, used in place of a model.</source>
      <translation>Ein Ordner mit einem PNG aus LAS-Codes je Foto, anstelle eines Modells.</translation>
    </message>
    <message>
      <source>A new or empty folder, or an earlier demo's.</source>
      <translation>Ein neuer oder leerer Ordner, oder der einer früheren Demo.</translation>
    </message>
    <message>
      <source>A point that no photo sees gets a class from geometry if it lies this near, in plan, to one that is seen.</source>
      <translation>Ein Punkt, den kein Foto sieht, erhält eine Klasse aus der Geometrie, wenn er im Grundriss so nahe an einem gesehenen liegt.</translation>
    </message>
    <message>
      <source>A preview needs a cloud that the map shows; choose such a layer.</source>
      <translation>Eine Vorschau braucht eine Wolke, die die Karte zeigt; wählen Sie einen solchen Layer.</translation>
    </message>
    <message>
      <source>A preview will measure this model's speed.</source>
      <translation>Eine Vorschau misst die Geschwindigkeit dieses Modells.</translation>
    </message>
    <message>
      <source>A run takes about {} h.</source>
      <translation>Ein Lauf dauert etwa {} h.</translation>
    </message>
    <message>
      <source>A run takes about {} min.</source>
      <translation>Ein Lauf dauert etwa {} min.</translation>
    </message>
    <message>
      <source>A run takes about {} s.</source>
      <translation>Ein Lauf dauert etwa {} s.</translation>
    </message>
    <message>
      <source>A smaller patch joins its largest neighbour.</source>
      <translation>Eine kleinere Fläche geht in ihrem größten Nachbarn auf.</translation>
    </message>
    <message>
      <source>A typed label under this teaches nothing, unless it is in its class's better half.</source>
      <translation>Ein aus Text gewonnenes Label unter diesem Wert wird nicht gelernt, außer es gehört zur besseren Hälfte seiner Klasse.</translation>
    </message>
    <message>
      <source>About how many points are worked on at once, for each core. Labels do not depend on it.</source>
      <translation>Etwa wie viele Punkte je Kern zugleich bearbeitet werden. Die Labels hängen nicht davon ab.</translation>
    </message>
    <message>
      <source>Accuracy (%)</source>
      <translation>Genauigkeit (%)</translation>
    </message>
    <message>
      <source>Add confidence, views and label to a .las or .laz too. QGIS cannot open such a file.</source>
      <translation>Fügt confidence, views und label auch einer .las oder .laz hinzu. QGIS kann eine solche Datei nicht öffnen.</translation>
    </message>
    <message>
      <source>Add dimensions to .las and .laz</source>
      <translation>Dimensionen zu .las und .laz hinzufügen</translation>
    </message>
    <message>
      <source>Add each photo's position and footprint to the JSON.</source>
      <translation>Fügt Position und Bodenabdeckung jedes Fotos zum JSON hinzu.</translation>
    </message>
    <message>
      <source>Add example</source>
      <translation>Beispiel setzen</translation>
    </message>
    <message>
      <source>Add the clouds' classes to the examples</source>
      <translation>Klassen der Wolken zu den Beispielen hinzunehmen</translation>
    </message>
    <message>
      <source>Advanced</source>
      <translation>Erweitert</translation>
    </message>
    <message>
      <source>Alignment picture</source>
      <translation>Bild der Ausrichtung</translation>
    </message>
    <message>
      <source>An HTML file to write, with pictures.</source>
      <translation>Eine HTML-Datei mit Bildern, die geschrieben wird.</translation>
    </message>
    <message>
      <source>An address such as tcp://host:8786. Its workers must have the imagery and the output's folder at the same paths. If left out, this computer does the work.</source>
      <translation>Eine Adresse wie tcp://host:8786. Seine Worker müssen die Bilder und den Ausgabeordner unter denselben Pfaden haben. Ohne Angabe rechnet dieser Computer.</translation>
    </message>
    <message>
      <source>An example model. It classifies a cloud from typed words, counts its objects and makes a class raster. To change it, open classify_count_map.model3 from the plugin's resources folder in the model designer.</source>
      <translation>Ein Beispielmodell. Es klassifiziert eine Wolke nach eingegebenen Wörtern, zählt ihre Objekte und erstellt ein Klassenraster. Zum Ändern öffnen Sie classify_count_map.model3 aus dem Ordner resources der Erweiterung im Modellentwurf.</translation>
    </message>
    <message>
      <source>An example must lie on the chosen cloud; click there.</source>
      <translation>Ein Beispiel muss auf der gewählten Wolke liegen; klicken Sie dorthin.</translation>
    </message>
    <message>
      <source>Angle unit</source>
      <translation>Winkeleinheit</translation>
    </message>
    <message>
      <source>Any of returns, colour and intensity, or geometry for none of them. If left out, all that the clouds have.</source>
      <translation>Beliebige von returns, colour und intensity, oder geometry für keines davon. Ohne Angabe alles, was die Wolken haben.</translation>
    </message>
    <message>
      <source>Apple silicon</source>
      <translation>Apple Silicon</translation>
    </message>
    <message>
      <source>Applying thresholds</source>
      <translation>Schwellenwerte anwenden</translation>
    </message>
    <message>
      <source>Area (m²)</source>
      <translation>Fläche (m²)</translation>
    </message>
    <message>
      <source>Area of interest</source>
      <translation>Gebiet</translation>
    </message>
    <message>
      <source>Area of interest, as an extent</source>
      <translation>Gebiet, als Ausdehnung</translation>
    </message>
    <message>
      <source>Automatic</source>
      <translation>Automatisch</translation>
    </message>
    <message>
      <source>Background</source>
      <translation>Hintergrund</translation>
    </message>
    <message>
      <source>Bands</source>
      <translation>Kanäle</translation>
    </message>
    <message>
      <source>Built-in: ground, vegetation, building</source>
      <translation>Eingebaut: Boden, Vegetation, Gebäude</translation>
    </message>
    <message>
      <source>By terrain and objects, by the paper's nearest neighbours, or not at all.</source>
      <translation>Nach Gelände und Objekten, nach den nächsten Nachbarn wie im Fachartikel, oder gar nicht.</translation>
    </message>
    <message>
      <source>CRS of the cameras</source>
      <translation>KBS der Kameras</translation>
    </message>
    <message>
      <source>CRS of the cloud</source>
      <translation>KBS der Wolke</translation>
    </message>
    <message>
      <source>Camera description</source>
      <translation>Kamerabeschreibung</translation>
    </message>
    <message>
      <source>Camera positions</source>
      <translation>Kamerapositionen</translation>
    </message>
    <message>
      <source>Cameras</source>
      <translation>Kameras</translation>
    </message>
    <message>
      <source>Cameras, as a file</source>
      <translation>Kameras, als Datei</translation>
    </message>
    <message>
      <source>Cameras, as a layer of omega, phi and kappa</source>
      <translation>Kameras, als Layer mit Omega, Phi und Kappa</translation>
    </message>
    <message>
      <source>Cancel</source>
      <translation>Abbrechen</translation>
    </message>
    <message>
      <source>Cancelled.</source>
      <translation>Abgebrochen.</translation>
    </message>
    <message>
      <source>Cell size (m)</source>
      <translation>Zellgröße (m)</translation>
    </message>
    <message>
      <source>Check points</source>
      <translation>Kontrollpunkte</translation>
    </message>
    <message>
      <source>Checking the packages</source>
      <translation>Pakete prüfen</translation>
    </message>
    <message>
      <source>Checking the photos</source>
      <translation>Fotos prüfen</translation>
    </message>
    <message>
      <source>Choose a camera file</source>
      <translation>Kameradatei wählen</translation>
    </message>
    <message>
      <source>Choosing tiles</source>
      <translation>Kacheln wählen</translation>
    </message>
    <message>
      <source>Class</source>
      <translation>Klasse</translation>
    </message>
    <message>
      <source>Class field</source>
      <translation>Klassenfeld</translation>
    </message>
    <message>
      <source>Class polygons</source>
      <translation>Klassenpolygone</translation>
    </message>
    <message>
      <source>Class raster</source>
      <translation>Klassenraster</translation>
    </message>
    <message>
      <source>Class tables</source>
      <translation>Klassentabellen</translation>
    </message>
    <message>
      <source>Classes</source>
      <translation>Klassen</translation>
    </message>
    <message>
      <source>Classes to ignore</source>
      <translation>Zu ignorierende Klassen</translation>
    </message>
    <message>
      <source>Classes to merge</source>
      <translation>Zusammenzuführende Klassen</translation>
    </message>
    <message>
      <source>Classified cloud</source>
      <translation>Klassifizierte Wolke</translation>
    </message>
    <message>
      <source>Classifies a cloud from its points alone, so it needs no imagery and no download.
The built-in weights find ground, vegetation and buildings. For other classes, give weights from Train 3D network.
The input is never changed. The result keeps every point and attribute, and comes with a style that names the classes.</source>
      <translation>Klassifiziert eine Wolke allein anhand ihrer Punkte und braucht daher weder Bilder noch einen Download.
Die eingebauten Gewichte finden Boden, Vegetation und Gebäude. Geben Sie für andere Klassen Gewichte aus „3D-Netz trainieren“ an.
Die Eingabe wird nie verändert. Das Ergebnis behält jeden Punkt und jedes Attribut und hat einen Stil, der die Klassen benennt.</translation>
    </message>
    <message>
      <source>Classifies a small area from one view of each surface, and writes only its points. It is for trying wordings before a full run.</source>
      <translation>Klassifiziert ein kleines Gebiet aus einer Ansicht jeder Oberfläche und schreibt nur dessen Punkte. So lassen sich Formulierungen vor einem ganzen Lauf erproben.</translation>
    </message>
    <message>
      <source>Classify point cloud</source>
      <translation>Punktwolke klassifizieren</translation>
    </message>
    <message>
      <source>Classify the cloud from its points alone, with these weights.</source>
      <translation>Die Wolke mit diesen Gewichten allein anhand ihrer Punkte klassifizieren.</translation>
    </message>
    <message>
      <source>Classify what the map shows now, or the middle of it.</source>
      <translation>Klassifiziert, was die Karte gerade zeigt, oder die Mitte davon.</translation>
    </message>
    <message>
      <source>Classify with 3D network</source>
      <translation>Mit 3D-Netz klassifizieren</translation>
    </message>
    <message>
      <source>Classify, count and map</source>
      <translation>Klassifizieren, zählen und kartieren</translation>
    </message>
    <message>
      <source>Clear</source>
      <translation>Leeren</translation>
    </message>
    <message>
      <source>Clear feature cache</source>
      <translation>Merkmals-Cache leeren</translation>
    </message>
    <message>
      <source>Click on the map where this class is. A right click removes an example.</source>
      <translation>Klicken Sie in der Karte dorthin, wo diese Klasse ist. Ein Rechtsklick entfernt ein Beispiel.</translation>
    </message>
    <message>
      <source>Click on the preview to see the photos that voted there.</source>
      <translation>Klicken Sie auf die Vorschau, um die Fotos zu sehen, die dort abgestimmt haben.</translation>
    </message>
    <message>
      <source>Clicks need an editable layer of points with a text field called class; choose one, or choose none to start a new one.</source>
      <translation>Klicks brauchen einen bearbeitbaren Punktlayer mit einem Textfeld namens class; wählen Sie einen, oder keinen, um einen neuen anzulegen.</translation>
    </message>
    <message>
      <source>Close</source>
      <translation>Schließen</translation>
    </message>
    <message>
      <source>Code</source>
      <translation>Code</translation>
    </message>
    <message>
      <source>Codes to keep</source>
      <translation>Beizubehaltende Codes</translation>
    </message>
    <message>
      <source>Codes to relabel</source>
      <translation>Ersetzbare Codes</translation>
    </message>
    <message>
      <source>Colour</source>
      <translation>Farbe</translation>
    </message>
    <message>
      <source>Column order</source>
      <translation>Spaltenreihenfolge</translation>
    </message>
    <message>
      <source>Companion model</source>
      <translation>Begleitmodell</translation>
    </message>
    <message>
      <source>Compares a classified cloud with a reference cloud or with reference polygons. It gives IoU, F1, precision and recall for each class, a confusion matrix, and a report with maps of the result, the reference and the errors.
A reference cloud may be in any point order, and is compared by LAS code. Polygons hold a class name or code, and apply to every point above or below them.
If the reference has one class for several of yours, merge them, as in: ground: road | grass.</source>
      <translation>Vergleicht eine klassifizierte Wolke mit einer Referenzwolke oder mit Referenzpolygonen. Das ergibt IoU, F1, Präzision und Trefferquote je Klasse, eine Konfusionsmatrix und einen Bericht mit Karten von Ergebnis, Referenz und Fehlern.
Eine Referenzwolke darf jede Punktreihenfolge haben und wird nach LAS-Code verglichen. Polygone enthalten einen Klassennamen oder Code und gelten für jeden Punkt darüber oder darunter.
Hat die Referenz eine Klasse für mehrere der Ihren, führen Sie diese zusammen, etwa so: ground: road | grass.</translation>
    </message>
    <message>
      <source>Comparing</source>
      <translation>Vergleichen</translation>
    </message>
    <message>
      <source>Confusion</source>
      <translation>Konfusion</translation>
    </message>
    <message>
      <source>Consent to run the code that comes with a model such as Sa2VA, at this one revision.</source>
      <translation>Zustimmung, den Code eines Modells wie Sa2VA in genau dieser Revision auszuführen.</translation>
    </message>
    <message>
      <source>Copied, without home folders, passwords or tokens.</source>
      <translation>Kopiert, ohne Benutzerordner, Passwörter und Token.</translation>
    </message>
    <message>
      <source>Copy diagnostics</source>
      <translation>Diagnose kopieren</translation>
    </message>
    <message>
      <source>Count objects</source>
      <translation>Objekte zählen</translation>
    </message>
    <message>
      <source>Create demo survey</source>
      <translation>Demo-Befliegung erzeugen</translation>
    </message>
    <message>
      <source>Dask scheduler</source>
      <translation>Dask-Scheduler</translation>
    </message>
    <message>
      <source>Data</source>
      <translation>Daten</translation>
    </message>
    <message>
      <source>Deliverables</source>
      <translation>Produkte</translation>
    </message>
    <message>
      <source>Demo town</source>
      <translation>Demostadt</translation>
    </message>
    <message>
      <source>Describing each point's looks</source>
      <translation>Aussehen jedes Punkts beschreiben</translation>
    </message>
    <message>
      <source>Device</source>
      <translation>Gerät</translation>
    </message>
    <message>
      <source>Done: {} of {} points got a class.</source>
      <translation>Fertig: {} von {} Punkten haben eine Klasse erhalten.</translation>
    </message>
    <message>
      <source>Double-click a cell to change it. Grey values are automatic.</source>
      <translation>Ein Doppelklick ändert eine Zelle. Graue Werte sind automatisch.</translation>
    </message>
    <message>
      <source>Downloading Python</source>
      <translation>Python herunterladen</translation>
    </message>
    <message>
      <source>Downloading and unpacking the packages</source>
      <translation>Pakete herunterladen und entpacken</translation>
    </message>
    <message>
      <source>Downloading uv</source>
      <translation>uv herunterladen</translation>
    </message>
    <message>
      <source>Drawing the imagery</source>
      <translation>Bilder zeichnen</translation>
    </message>
    <message>
      <source>Each gives another town.</source>
      <translation>Jeder Wert ergibt eine andere Stadt.</translation>
    </message>
    <message>
      <source>Edges</source>
      <translation>Kanten</translation>
    </message>
    <message>
      <source>Errors</source>
      <translation>Fehler</translation>
    </message>
    <message>
      <source>Evaluate classification</source>
      <translation>Klassifizierung bewerten</translation>
    </message>
    <message>
      <source>Examples</source>
      <translation>Beispiele</translation>
    </message>
    <message>
      <source>Existing codes that are never relabelled, such as 2, 9.</source>
      <translation>Vorhandene Codes, die nie geändert werden, etwa 2, 9.</translation>
    </message>
    <message>
      <source>Existing codes that may be replaced although this run has no such class, such as 9, 14. Or all.</source>
      <translation>Vorhandene Codes, die ersetzt werden dürfen, obwohl dieser Lauf keine solche Klasse hat, etwa 9, 14. Oder all.</translation>
    </message>
    <message>
      <source>Export the class table</source>
      <translation>Klassentabelle exportieren</translation>
    </message>
    <message>
      <source>Extract classes</source>
      <translation>Klassen extrahieren</translation>
    </message>
    <message>
      <source>Feature cache</source>
      <translation>Merkmals-Cache</translation>
    </message>
    <message>
      <source>Fill distance (m)</source>
      <translation>Füllabstand (m)</translation>
    </message>
    <message>
      <source>Filter</source>
      <translation>Filter</translation>
    </message>
    <message>
      <source>Finding terrain and surfaces</source>
      <translation>Gelände und Oberflächen finden</translation>
    </message>
    <message>
      <source>Finding what each photo sees</source>
      <translation>Ermitteln, was jedes Foto sieht</translation>
    </message>
    <message>
      <source>Finds each car, tree, building or other object, with its footprint, length, width and height above the ground. Things of one class that touch count as one.
The GeoPackage also holds their style, and a table of totals for each class.</source>
      <translation>Findet jedes Auto, jeden Baum, jedes Gebäude oder andere Objekt, mit Grundriss, Länge, Breite und Höhe über dem Boden. Dinge einer Klasse, die sich berühren, zählen als eines.
Das GeoPackage enthält auch ihren Stil und eine Tabelle mit Summen je Klasse.</translation>
    </message>
    <message>
      <source>Folder</source>
      <translation>Ordner</translation>
    </message>
    <message>
      <source>Footprints</source>
      <translation>Bodenabdeckungen</translation>
    </message>
    <message>
      <source>Footprints are in its CRS and at its height.</source>
      <translation>Die Bodenabdeckungen liegen in ihrem KBS und auf ihrer Höhe.</translation>
    </message>
    <message>
      <source>For a cloud that states none, or the wrong one.</source>
      <translation>Für eine Wolke, die keines oder das falsche angibt.</translation>
    </message>
    <message>
      <source>For a table of poses with no titles, such as: name x y z omega phi kappa</source>
      <translation>Für eine Orientierungstabelle ohne Überschriften, etwa: name x y z omega phi kappa</translation>
    </message>
    <message>
      <source>For siglip2. sharp also outlines things with SAM 2.1, which takes several times as long.</source>
      <translation>Für siglip2. sharp umreißt Dinge zusätzlich mit SAM 2.1, was ein Mehrfaches dauert.</translation>
    </message>
    <message>
      <source>Found near the cameras</source>
      <translation>Werden bei den Kameras gesucht</translation>
    </message>
    <message>
      <source>Freed {:,.0f} MB in {}.</source>
      <translation>{:,.0f} MB in {} freigegeben.</translation>
    </message>
    <message>
      <source>Frees the disk space of the encoded tiles that make a second run fast. Downloaded models, results and any other files stay. Leave the folder empty for the usual cache.</source>
      <translation>Gibt den Speicherplatz der kodierten Kacheln frei, die einen zweiten Lauf schnell machen. Heruntergeladene Modelle, Ergebnisse und andere Dateien bleiben. Für den üblichen Cache lassen Sie den Ordner leer.</translation>
    </message>
    <message>
      <source>Generate a small town with photos, and classify it.</source>
      <translation>Erzeugt eine kleine Stadt mit Fotos und klassifiziert sie.</translation>
    </message>
    <message>
      <source>Generates a small town with a point cloud, photos, cameras and true classes, to try the other algorithms on.</source>
      <translation>Erzeugt eine kleine Stadt mit Punktwolke, Fotos, Kameras und wahren Klassen, um die anderen Algorithmen zu erproben.</translation>
    </message>
    <message>
      <source>Generating and photographing a town</source>
      <translation>Stadt erzeugen und fotografieren</translation>
    </message>
    <message>
      <source>GeoPackage</source>
      <translation>GeoPackage</translation>
    </message>
    <message>
      <source>Go on even if the imagery does not lie on the cloud.</source>
      <translation>Fährt fort, auch wenn die Bilder nicht auf der Wolke liegen.</translation>
    </message>
    <message>
      <source>Ground height</source>
      <translation>Bodenhöhe</translation>
    </message>
    <message>
      <source>Ground resolution (m)</source>
      <translation>Bodenauflösung (m)</translation>
    </message>
    <message>
      <source>Ground, vegetation, building</source>
      <translation>Boden, Vegetation, Gebäude</translation>
    </message>
    <message>
      <source>Guide</source>
      <translation>Anleitung</translation>
    </message>
    <message>
      <source>How far a reference point may lie. If left out, points must coincide.</source>
      <translation>Wie weit ein Referenzpunkt entfernt liegen darf. Ohne Angabe müssen die Punkte zusammenfallen.</translation>
    </message>
    <message>
      <source>How many batches it learns from.</source>
      <translation>Aus wie vielen Stapeln es lernt.</translation>
    </message>
    <message>
      <source>How strongly the masks show</source>
      <translation>Wie kräftig die Masken erscheinen</translation>
    </message>
    <message>
      <source>Hugging Face's usual cache</source>
      <translation>Der übliche Cache von Hugging Face</translation>
    </message>
    <message>
      <source>If left out, a quarter of the class's usual footprint, and at most 2 m².</source>
      <translation>Ohne Angabe ein Viertel des üblichen Grundrisses der Klasse, höchstens 2 m².</translation>
    </message>
    <message>
      <source>If left out, it suits the points' spacing.</source>
      <translation>Ohne Angabe passend zum Punktabstand.</translation>
    </message>
    <message>
      <source>If left out, the built-in weights.</source>
      <translation>Ohne Angabe die eingebauten Gewichte.</translation>
    </message>
    <message>
      <source>If you move the engine's folder, choose its new place here.</source>
      <translation>Wenn Sie den Ordner der Engine verschieben, wählen Sie hier seinen neuen Ort.</translation>
    </message>
    <message>
      <source>Imagery</source>
      <translation>Bilder</translation>
    </message>
    <message>
      <source>Import a class table</source>
      <translation>Klassentabelle importieren</translation>
    </message>
    <message>
      <source>Inputs</source>
      <translation>Eingangsgrößen</translation>
    </message>
    <message>
      <source>Install</source>
      <translation>Installieren</translation>
    </message>
    <message>
      <source>Keep all but these</source>
      <translation>Alle außer diesen behalten</translation>
    </message>
    <message>
      <source>LAS, LAZ or COPC files, or folders of them. Their classes are the labels, but for codes 0 and 1. Of a typed classification, the confident points are.</source>
      <translation>LAS-, LAZ- oder COPC-Dateien oder Ordner davon. Ihre Klassen sind die Labels, außer den Codes 0 und 1. Bei einer Klassifizierung aus Text sind es die sicheren Punkte.</translation>
    </message>
    <message>
      <source>Labels the points of an aerial cloud from the classes that you type. It needs no training data.
Separate classes with commas, as in: road, grass, tree, building, car. To set a LAS code, other wordings or a placement, write: grass=3, vehicle: car | truck @ above.
For imagery, give oriented photos (a project or camera file of Metashape, OpenDroneMap, Pix4D, COLMAP and others) or any raster layers as an orthophoto. With neither, the cloud's own colours serve. The first run downloads 1.6 GB of model weights.
To mend a class, or to teach one that has no word, give points or polygons as examples, with the class's name in a text field called class.
The input is never changed. The result keeps every point and attribute, and comes with a style that names the classes.</source>
      <translation>Klassifiziert die Punkte einer Luftbild- oder Laserwolke nach den Klassen, die Sie eingeben. Trainingsdaten sind nicht nötig.
Trennen Sie Klassen mit Kommas, etwa: road, grass, tree, building, car. Für einen LAS-Code, andere Formulierungen oder eine Lage schreiben Sie: grass=3, vehicle: car | truck @ above.
Als Bilder dienen orientierte Fotos (ein Projekt oder eine Kameradatei von Metashape, OpenDroneMap, Pix4D, COLMAP und anderen) oder beliebige Rasterlayer als Orthophoto. Ohne beides dienen die Farben der Wolke. Der erste Lauf lädt 1,6 GB Modellgewichte herunter.
Um eine Klasse zu verbessern oder eine ohne Wort anzulernen, geben Sie Punkte oder Polygone als Beispiele an, mit dem Klassennamen in einem Textfeld namens class.
Die Eingabe wird nie verändert. Das Ergebnis behält jeden Punkt und jedes Attribut und hat einen Stil, der die Klassen benennt.</translation>
    </message>
    <message>
      <source>Layer</source>
      <translation>Layer</translation>
    </message>
    <message>
      <source>Learn from</source>
      <translation>Lernen aus</translation>
    </message>
    <message>
      <source>Learn from both. Where they differ, the examples hold.</source>
      <translation>Aus beidem lernen. Wo sie sich widersprechen, gelten die Beispiele.</translation>
    </message>
    <message>
      <source>Learn the classes, and save the weights in a file.</source>
      <translation>Die Klassen lernen und die Gewichte in einer Datei speichern.</translation>
    </message>
    <message>
      <source>Learning from the examples</source>
      <translation>Aus den Beispielen lernen</translation>
    </message>
    <message>
      <source>Least confidence</source>
      <translation>Mindestkonfidenz</translation>
    </message>
    <message>
      <source>Load cameras</source>
      <translation>Kameras laden</translation>
    </message>
    <message>
      <source>Loading the model</source>
      <translation>Modell laden</translation>
    </message>
    <message>
      <source>Low confidence</source>
      <translation>Geringe Konfidenz</translation>
    </message>
    <message>
      <source>Makes a GeoTIFF whose cells hold LAS codes, with the classes' names and colours.
A cell takes the class that covers most of it from above. Codes are never averaged, and small gaps between points are filled.</source>
      <translation>Erstellt ein GeoTIFF, dessen Zellen LAS-Codes enthalten, mit Namen und Farben der Klassen.
Eine Zelle erhält die Klasse, die von oben das meiste von ihr bedeckt. Codes werden nie gemittelt, und kleine Lücken zwischen Punkten werden gefüllt.</translation>
    </message>
    <message>
      <source>Makes polygons of the classes as seen from above, each with its area in square metres. They neither overlap nor leave slivers.
The GeoPackage also holds their style, and a table of totals for each class.</source>
      <translation>Erstellt Polygone der Klassen, von oben gesehen, jedes mit seiner Fläche in Quadratmetern. Sie überlappen nicht und lassen keine Splitter.
Das GeoPackage enthält auch ihren Stil und eine Tabelle mit Summen je Klasse.</translation>
    </message>
    <message>
      <source>Masks</source>
      <translation>Masken</translation>
    </message>
    <message>
      <source>Matching distance (m)</source>
      <translation>Zuordnungsabstand (m)</translation>
    </message>
    <message>
      <source>Mean IoU (%)</source>
      <translation>Mittlere IoU (%)</translation>
    </message>
    <message>
      <source>Megabytes freed</source>
      <translation>Freigegebene Megabyte</translation>
    </message>
    <message>
      <source>Merge or recode classes</source>
      <translation>Klassen zusammenführen oder umkodieren</translation>
    </message>
    <message>
      <source>Merge with paved: road | path, recode with car=70, or rename with vehicle: car.</source>
      <translation>Zusammenführen mit paved: road | path, umkodieren mit car=70 oder umbenennen mit vehicle: car.</translation>
    </message>
    <message>
      <source>Method</source>
      <translation>Verfahren</translation>
    </message>
    <message>
      <source>Metres a side.</source>
      <translation>Seitenlänge in Metern.</translation>
    </message>
    <message>
      <source>Metres per pixel that the model sees. If left out, worked out from cameras and cloud.</source>
      <translation>Meter je Pixel, die das Modell sieht. Ohne Angabe aus Kameras und Wolke bestimmt.</translation>
    </message>
    <message>
      <source>Metres to move the imagery east, north and up, such as: 0, 0, -47.5</source>
      <translation>Meter, um die die Bilder nach Osten, Norden und oben verschoben werden, etwa: 0, 0, -47.5</translation>
    </message>
    <message>
      <source>Model</source>
      <translation>Modell</translation>
    </message>
    <message>
      <source>Model folder</source>
      <translation>Modellordner</translation>
    </message>
    <message>
      <source>NVIDIA graphics card (CUDA)</source>
      <translation>NVIDIA-Grafikkarte (CUDA)</translation>
    </message>
    <message>
      <source>Name</source>
      <translation>Name</translation>
    </message>
    <message>
      <source>Names or codes that count as one class, such as: ground: road | grass, tree: 3 | 4 | 5</source>
      <translation>Namen oder Codes, die als eine Klasse zählen, etwa: ground: road | grass, tree: 3 | 4 | 5</translation>
    </message>
    <message>
      <source>Names or codes, such as: car, tree. If left out, those that stand above the ground.</source>
      <translation>Namen oder Codes, etwa: car, tree. Ohne Angabe die, die über den Boden ragen.</translation>
    </message>
    <message>
      <source>Names or codes, such as: road, path. They count even beneath others, as under a tree. If left out, whatever is on top.</source>
      <translation>Namen oder Codes, etwa: road, path. Sie zählen auch unter anderen, etwa unter einem Baum. Ohne Angabe, was obenauf liegt.</translation>
    </message>
    <message>
      <source>New class</source>
      <translation>Neue Klasse</translation>
    </message>
    <message>
      <source>New cloud</source>
      <translation>Neue Wolke</translation>
    </message>
    <message>
      <source>No cameras are chosen; choose their project folder or file.</source>
      <translation>Es sind keine Kameras gewählt; wählen Sie ihren Projektordner oder ihre Datei.</translation>
    </message>
    <message>
      <source>No class</source>
      <translation>Keine Klasse</translation>
    </message>
    <message>
      <source>No orthophoto is chosen; add a raster layer to the map.</source>
      <translation>Es ist kein Orthophoto gewählt; fügen Sie der Karte einen Rasterlayer hinzu.</translation>
    </message>
    <message>
      <source>No photo voted on it.</source>
      <translation>Kein Foto hat darüber abgestimmt.</translation>
    </message>
    <message>
      <source>No point cloud is chosen; open one, or try the demo.</source>
      <translation>Es ist keine Punktwolke gewählt; öffnen Sie eine, oder probieren Sie die Demo.</translation>
    </message>
    <message>
      <source>No polygon of the area is selected; select one on the map.</source>
      <translation>Kein Polygon des Gebiets ist ausgewählt; wählen Sie eines in der Karte aus.</translation>
    </message>
    <message>
      <source>No view shows {} % of the points; {} % got their class from geometry.</source>
      <translation>Keine Ansicht zeigt {} % der Punkte; {} % haben ihre Klasse aus der Geometrie.</translation>
    </message>
    <message>
      <source>Noise</source>
      <translation>Rauschen</translation>
    </message>
    <message>
      <source>None: words only</source>
      <translation>Keine: nur Wörter</translation>
    </message>
    <message>
      <source>OV Segment guide</source>
      <translation>Anleitung zu OV Segment (englisch)</translation>
    </message>
    <message>
      <source>Objects</source>
      <translation>Objekte</translation>
    </message>
    <message>
      <source>Offline, or with your own Python</source>
      <translation>Offline oder mit eigenem Python</translation>
    </message>
    <message>
      <source>Offset (m)</source>
      <translation>Versatz (m)</translation>
    </message>
    <message>
      <source>Open a point cloud file</source>
      <translation>Punktwolkendatei öffnen</translation>
    </message>
    <message>
      <source>Oriented photos</source>
      <translation>Orientierte Fotos</translation>
    </message>
    <message>
      <source>Original English text</source>
      <translation>Diese deutsche Fassung ist maschinell übersetzt.</translation>
    </message>
    <message>
      <source>Orthophoto</source>
      <translation>Orthophoto</translation>
    </message>
    <message>
      <source>Orthophotos</source>
      <translation>Orthophotos</translation>
    </message>
    <message>
      <source>Overwrite</source>
      <translation>Überschreiben</translation>
    </message>
    <message>
      <source>Paper: Graz</source>
      <translation>Fachartikel: Graz</translation>
    </message>
    <message>
      <source>Paper: Hessigheim 3D</source>
      <translation>Fachartikel: Hessigheim 3D</translation>
    </message>
    <message>
      <source>Paper: STPLS3D</source>
      <translation>Fachartikel: STPLS3D</translation>
    </message>
    <message>
      <source>Park</source>
      <translation>Park</translation>
    </message>
    <message>
      <source>Past this, what was used longest ago is dropped. 0 adds nothing to it.</source>
      <translation>Darüber hinaus entfällt, was am längsten nicht benutzt wurde. Bei 0 kommt nichts hinzu.</translation>
    </message>
    <message>
      <source>Photo</source>
      <translation>Foto</translation>
    </message>
    <message>
      <source>Photo footprints</source>
      <translation>Bodenabdeckung der Fotos</translation>
    </message>
    <message>
      <source>Photos</source>
      <translation>Fotos</translation>
    </message>
    <message>
      <source>Placement</source>
      <translation>Lage</translation>
    </message>
    <message>
      <source>Point cloud</source>
      <translation>Punktwolke</translation>
    </message>
    <message>
      <source>Point clouds</source>
      <translation>Punktwolken</translation>
    </message>
    <message>
      <source>Points</source>
      <translation>Punkte</translation>
    </message>
    <message>
      <source>Points given a class</source>
      <translation>Punkte mit Klasse</translation>
    </message>
    <message>
      <source>Points or polygons that show the classes, each with a class's name in its field: class.</source>
      <translation>Punkte oder Polygone, die die Klassen zeigen, jeweils mit einem Klassennamen im Feld class.</translation>
    </message>
    <message>
      <source>Points or polygons to learn from in place of the clouds' classes, each with a class's name in its field: class.</source>
      <translation>Punkte oder Polygone, aus denen statt aus den Klassen der Wolken gelernt wird, jeweils mit dem Namen einer Klasse im Feld: class.</translation>
    </message>
    <message>
      <source>Points per block</source>
      <translation>Punkte je Block</translation>
    </message>
    <message>
      <source>Points that match no class</source>
      <translation>Punkte ohne passende Klasse</translation>
    </message>
    <message>
      <source>Points that no view shows</source>
      <translation>Punkte, die keine Ansicht zeigt</translation>
    </message>
    <message>
      <source>Polygons</source>
      <translation>Polygone</translation>
    </message>
    <message>
      <source>Precision</source>
      <translation>Präzision</translation>
    </message>
    <message>
      <source>Predict</source>
      <translation>Anwenden</translation>
    </message>
    <message>
      <source>Preset</source>
      <translation>Voreinstellung</translation>
    </message>
    <message>
      <source>Presets</source>
      <translation>Vorlagen</translation>
    </message>
    <message>
      <source>Preview</source>
      <translation>Vorschau</translation>
    </message>
    <message>
      <source>Preview classification</source>
      <translation>Vorschau der Klassifizierung</translation>
    </message>
    <message>
      <source>Previewed {} by {} m.</source>
      <translation>Vorschau von {} mal {} m.</translation>
    </message>
    <message>
      <source>Processor only</source>
      <translation>Nur Prozessor</translation>
    </message>
    <message>
      <source>Project folder or camera file</source>
      <translation>Projektordner oder Kameradatei</translation>
    </message>
    <message>
      <source>Puts the position and the footprint of each oriented photo on the map, to show whether the cameras lie over the cloud.
Footprints are drawn on level ground: at the height of the cloud, or at the one that you give. With check points, the log says how far they fall from their pixels.</source>
      <translation>Bringt Position und Bodenabdeckung jedes orientierten Fotos auf die Karte, um zu zeigen, ob die Kameras über der Wolke liegen.
Die Abdeckungen werden auf ebenem Boden gezeichnet: auf der Höhe der Wolke oder der angegebenen. Mit Kontrollpunkten nennt das Protokoll deren Abstand von ihren Pixeln.</translation>
    </message>
    <message>
      <source>PyTorch has no build for this kind of computer, so use your own Python.</source>
      <translation>PyTorch gibt es für diese Art Computer nicht fertig; verwenden Sie ein eigenes Python.</translation>
    </message>
    <message>
      <source>Python</source>
      <translation>Python</translation>
    </message>
    <message>
      <source>QGIS would show the earlier content of {}, so the result is named {}.</source>
      <translation>QGIS würde den früheren Inhalt von {} zeigen, daher heißt das Ergebnis {}.</translation>
    </message>
    <message>
      <source>Raster</source>
      <translation>Raster</translation>
    </message>
    <message>
      <source>Rasters in any CRS, or a folder of them, in place of cameras. With neither, views are drawn from the cloud's own colours.</source>
      <translation>Raster in beliebigem KBS oder ein Ordner damit, anstelle von Kameras. Ohne beides werden Ansichten aus den Farben der Wolke gezeichnet.</translation>
    </message>
    <message>
      <source>Reading the cloud</source>
      <translation>Wolke lesen</translation>
    </message>
    <message>
      <source>Reading the labels</source>
      <translation>Labels werden gelesen</translation>
    </message>
    <message>
      <source>Reading the reference</source>
      <translation>Referenz lesen</translation>
    </message>
    <message>
      <source>Reading the result</source>
      <translation>Ergebnis lesen</translation>
    </message>
    <message>
      <source>Recall</source>
      <translation>Trefferquote</translation>
    </message>
    <message>
      <source>Reference</source>
      <translation>Referenz</translation>
    </message>
    <message>
      <source>Reference cloud</source>
      <translation>Referenzwolke</translation>
    </message>
    <message>
      <source>Reference filter</source>
      <translation>Filter der Referenz</translation>
    </message>
    <message>
      <source>Reference names or codes to leave out, besides 0, 1, 7, 12 and 18.</source>
      <translation>Namen oder Codes der Referenz, die neben 0, 1, 7, 12 und 18 entfallen.</translation>
    </message>
    <message>
      <source>Reference polygons</source>
      <translation>Referenzpolygone</translation>
    </message>
    <message>
      <source>Refinement</source>
      <translation>Verfeinerung</translation>
    </message>
    <message>
      <source>Refining</source>
      <translation>Verfeinern</translation>
    </message>
    <message>
      <source>Remove its entries. Models and other files stay.</source>
      <translation>Entfernt seine Einträge. Modelle und andere Dateien bleiben.</translation>
    </message>
    <message>
      <source>Remove the selected classes</source>
      <translation>Ausgewählte Klassen entfernen</translation>
    </message>
    <message>
      <source>Remove these classes instead.</source>
      <translation>Entfernt stattdessen diese Klassen.</translation>
    </message>
    <message>
      <source>Repair</source>
      <translation>Reparieren</translation>
    </message>
    <message>
      <source>Replace an output that another program wrote, or that was edited afterwards.</source>
      <translation>Eine Ausgabe ersetzen, die ein anderes Programm geschrieben hat oder die danach bearbeitet wurde.</translation>
    </message>
    <message>
      <source>Report</source>
      <translation>Bericht</translation>
    </message>
    <message>
      <source>Result</source>
      <translation>Ergebnis</translation>
    </message>
    <message>
      <source>Roofs and solar panels</source>
      <translation>Dächer und Solarmodule</translation>
    </message>
    <message>
      <source>Rules</source>
      <translation>Regeln</translation>
    </message>
    <message>
      <source>Run</source>
      <translation>Starten</translation>
    </message>
    <message>
      <source>Run with this offset</source>
      <translation>Mit diesem Versatz starten</translation>
    </message>
    <message>
      <source>Running the network</source>
      <translation>Netz wird angewendet</translation>
    </message>
    <message>
      <source>Runs on</source>
      <translation>Läuft auf</translation>
    </message>
    <message>
      <source>Save the weights</source>
      <translation>Gewichte speichern</translation>
    </message>
    <message>
      <source>Saved {}.</source>
      <translation>{} gespeichert.</translation>
    </message>
    <message>
      <source>Scale</source>
      <translation>Maßstab</translation>
    </message>
    <message>
      <source>Score the best views of each surface, or every tile with points.</source>
      <translation>Bewertet die besten Ansichten jeder Oberfläche oder jede Kachel mit Punkten.</translation>
    </message>
    <message>
      <source>Scores</source>
      <translation>Werte</translation>
    </message>
    <message>
      <source>Scores under this are dropped, and take no part in a mean or median.</source>
      <translation>Werte darunter entfallen und gehen in keinen Mittelwert oder Median ein.</translation>
    </message>
    <message>
      <source>Scoring the photos</source>
      <translation>Fotos bewerten</translation>
    </message>
    <message>
      <source>Seed</source>
      <translation>Startwert</translation>
    </message>
    <message>
      <source>Select classes to add them up, and to make a map of only those.</source>
      <translation>Wählen Sie Klassen aus, um sie zu summieren und nur von ihnen eine Karte zu erstellen.</translation>
    </message>
    <message>
      <source>Selected</source>
      <translation>Auswahl</translation>
    </message>
    <message>
      <source>Selected: {} points, {} m²</source>
      <translation>Auswahl: {} Punkte, {} m²</translation>
    </message>
    <message>
      <source>Set up engine</source>
      <translation>Engine einrichten</translation>
    </message>
    <message>
      <source>Setting up the OV Segment engine</source>
      <translation>Engine von OV Segment einrichten</translation>
    </message>
    <message>
      <source>Show low confidence</source>
      <translation>Geringe Konfidenz zeigen</translation>
    </message>
    <message>
      <source>Size (m)</source>
      <translation>Größe (m)</translation>
    </message>
    <message>
      <source>Size of the cache (GB)</source>
      <translation>Größe des Caches (GB)</translation>
    </message>
    <message>
      <source>Skip the alignment check</source>
      <translation>Prüfung der Ausrichtung überspringen</translation>
    </message>
    <message>
      <source>Smallest object (m²)</source>
      <translation>Kleinstes Objekt (m²)</translation>
    </message>
    <message>
      <source>Smallest patch (m²)</source>
      <translation>Kleinste Fläche (m²)</translation>
    </message>
    <message>
      <source>Sorting the points</source>
      <translation>Punkte sortieren</translation>
    </message>
    <message>
      <source>Start from random weights</source>
      <translation>Mit zufälligen Gewichten beginnen</translation>
    </message>
    <message>
      <source>Starting</source>
      <translation>Wird gestartet</translation>
    </message>
    <message>
      <source>Steps</source>
      <translation>Schritte</translation>
    </message>
    <message>
      <source>Such as EPSG:32615. If left out, the file's own, or else the cloud's.</source>
      <translation>Etwa EPSG:32615. Ohne Angabe das der Datei, sonst das der Wolke.</translation>
    </message>
    <message>
      <source>Sum the scores, or count labels.</source>
      <translation>Summiert die Werte oder zählt die Klassen.</translation>
    </message>
    <message>
      <source>Summary, as JSON</source>
      <translation>Zusammenfassung, als JSON</translation>
    </message>
    <message>
      <source>Survey only</source>
      <translation>Nur Befliegung</translation>
    </message>
    <message>
      <source>Test the engine</source>
      <translation>Engine testen</translation>
    </message>
    <message>
      <source>That was not changed: {}</source>
      <translation>Das wurde nicht geändert: {}</translation>
    </message>
    <message>
      <source>The .copc.laz file for the area's points.</source>
      <translation>Die .copc.laz-Datei für die Punkte des Gebiets.</translation>
    </message>
    <message>
      <source>The .gpkg file to write.</source>
      <translation>Die .gpkg-Datei, die geschrieben wird.</translation>
    </message>
    <message>
      <source>The .safetensors file to write.</source>
      <translation>Die zu schreibende .safetensors-Datei.</translation>
    </message>
    <message>
      <source>The GeoTIFF file to write.</source>
      <translation>Die GeoTIFF-Datei, die geschrieben wird.</translation>
    </message>
    <message>
      <source>The LAS, LAZ or COPC file to score.</source>
      <translation>Die LAS-, LAZ- oder COPC-Datei, die bewertet wird.</translation>
    </message>
    <message>
      <source>The Python that was chosen for the engine is not there.</source>
      <translation>Das für die Engine gewählte Python ist nicht vorhanden.</translation>
    </message>
    <message>
      <source>The calibration for a table of poses. If left out, the one beside the table.</source>
      <translation>Die Kalibrierung für eine Orientierungstabelle. Ohne Angabe die neben der Tabelle.</translation>
    </message>
    <message>
      <source>The classes, such as: road, grass=3, vehicle: car | truck, solar panel. Or a CSV file. If left out, those of the examples, with no text model.</source>
      <translation>Die Klassen, etwa: road, grass=3, vehicle: car | truck, solar panel. Oder eine CSV-Datei. Ohne Angabe die der Beispiele, ohne Textmodell.</translation>
    </message>
    <message>
      <source>The cloud's classes</source>
      <translation>Klassen der Wolke</translation>
    </message>
    <message>
      <source>The cloud's own colours</source>
      <translation>Die Farben der Wolke</translation>
    </message>
    <message>
      <source>The engine in use is {}.</source>
      <translation>Die verwendete Engine ist {}.</translation>
    </message>
    <message>
      <source>The engine is damaged, and needs a repair.</source>
      <translation>Die Engine ist beschädigt und muss repariert werden.</translation>
    </message>
    <message>
      <source>The engine is from another version of the plugin, and needs an update.</source>
      <translation>Die Engine stammt von einer anderen Version der Erweiterung und muss aktualisiert werden.</translation>
    </message>
    <message>
      <source>The engine that does the work is not installed yet.</source>
      <translation>Die Engine, die die Arbeit erledigt, ist noch nicht installiert.</translation>
    </message>
    <message>
      <source>The engine works.</source>
      <translation>Die Engine funktioniert.</translation>
    </message>
    <message>
      <source>The examples</source>
      <translation>Beispiele</translation>
    </message>
    <message>
      <source>The file to write: .copc.laz (default), .laz or .las. For tiles, a folder.</source>
      <translation>Die Datei, die geschrieben wird: .copc.laz (Vorgabe), .laz oder .las. Für Kacheln ein Ordner.</translation>
    </message>
    <message>
      <source>The folder of an environment, or its python</source>
      <translation>Der Ordner einer Umgebung oder ihr python</translation>
    </message>
    <message>
      <source>The folder of photos. If left out, it is found from the cameras.</source>
      <translation>Der Ordner der Fotos. Ohne Angabe wird er von den Kameras aus gesucht.</translation>
    </message>
    <message>
      <source>The folder that keeps encoded tiles between runs.</source>
      <translation>Der Ordner, der kodierte Kacheln zwischen Läufen aufbewahrt.</translation>
    </message>
    <message>
      <source>The height of the footprints, without a cloud.</source>
      <translation>Die Höhe der Bodenabdeckungen, ohne Wolke.</translation>
    </message>
    <message>
      <source>The labels are too few to hold any out.</source>
      <translation>Es gibt zu wenige Labels, um einige zur Prüfung zurückzuhalten.</translation>
    </message>
    <message>
      <source>The map does not show the cloud; zoom to a part of it.</source>
      <translation>Die Karte zeigt die Wolke nicht; zoomen Sie auf einen Teil davon.</translation>
    </message>
    <message>
      <source>The model's partner, by name, hub id or folder: sam2.1 or sam for a detector, and otherwise dinov2.</source>
      <translation>Der Partner des Modells, als Name, Hub-ID oder Ordner: sam2.1 oder sam für einen Detektor, sonst dinov2.</translation>
    </message>
    <message>
      <source>The names or codes to keep, such as: car, tree.</source>
      <translation>Die Namen oder Codes, die bleiben, etwa: car, tree.</translation>
    </message>
    <message>
      <source>The orthophotos' red, green and blue bands, such as 3, 2, 1.</source>
      <translation>Der rote, grüne und blaue Kanal der Orthophotos, etwa 3, 2, 1.</translation>
    </message>
    <message>
      <source>The polygons' field of class names or codes.</source>
      <translation>Das Feld der Polygone mit Klassennamen oder Codes.</translation>
    </message>
    <message>
      <source>The polygons' layer, if their file has several.</source>
      <translation>Der Layer der Polygone, falls ihre Datei mehrere hat.</translation>
    </message>
    <message>
      <source>The preview has no point there.</source>
      <translation>Die Vorschau hat dort keinen Punkt.</translation>
    </message>
    <message>
      <source>The result</source>
      <translation>Ergebnis</translation>
    </message>
    <message>
      <source>The same for a reference cloud.</source>
      <translation>Dasselbe für eine Referenzwolke.</translation>
    </message>
    <message>
      <source>The same seed gives the same weights on one CPU.</source>
      <translation>Derselbe Startwert ergibt auf derselben CPU dieselben Gewichte.</translation>
    </message>
    <message>
      <source>The unit of a cloud that has no CRS. If left out, metres, unless it looks like feet.</source>
      <translation>Die Einheit einer Wolke ohne KBS. Ohne Angabe Meter, sofern sie nicht nach Fuß aussieht.</translation>
    </message>
    <message>
      <source>The unit of an omega-phi-kappa table that does not make it plain.</source>
      <translation>Die Einheit einer Omega-Phi-Kappa-Tabelle, aus der sie nicht hervorgeht.</translation>
    </message>
    <message>
      <source>The unit of heights. If left out, the one that the cloud states, or else that of x.</source>
      <translation>Die Einheit der Höhen. Ohne Angabe die, die die Wolke nennt, sonst die von x.</translation>
    </message>
    <message>
      <source>The whole cloud</source>
      <translation>Die ganze Wolke</translation>
    </message>
    <message>
      <source>There are no examples; click some, or choose their layer.</source>
      <translation>Es gibt keine Beispiele; klicken Sie einige an oder wählen Sie ihren Layer.</translation>
    </message>
    <message>
      <source>There is no result to learn from; type classes and run first.</source>
      <translation>Es gibt kein Ergebnis zum Lernen; geben Sie zuerst Klassen ein und starten Sie.</translation>
    </message>
    <message>
      <source>They keep their code, or are cleared to 1.</source>
      <translation>Sie behalten ihren Code oder werden auf 1 gesetzt.</translation>
    </message>
    <message>
      <source>This downloads about {} GB from PyPI, PyTorch and Astral, which takes {} GB on the disk. A test then downloads {} GB of models from Hugging Face, once. Your data never leaves this computer.</source>
      <translation>Das lädt etwa {} GB von PyPI, PyTorch und Astral herunter und belegt {} GB. Ein Test lädt danach einmalig {} GB Modelle von Hugging Face. Ihre Daten verlassen diesen Computer nie.</translation>
    </message>
    <message>
      <source>This needs far more labels and steps.</source>
      <translation>Das braucht weit mehr Labels und Schritte.</translation>
    </message>
    <message>
      <source>This point has no class.</source>
      <translation>Dieser Punkt hat keine Klasse.</translation>
    </message>
    <message>
      <source>Threshold</source>
      <translation>Schwellenwert</translation>
    </message>
    <message>
      <source>Threshold floor</source>
      <translation>Untergrenze der Werte</translation>
    </message>
    <message>
      <source>Tiles</source>
      <translation>Kacheln</translation>
    </message>
    <message>
      <source>Total area (m²)</source>
      <translation>Gesamtfläche (m²)</translation>
    </message>
    <message>
      <source>Town</source>
      <translation>Stadt</translation>
    </message>
    <message>
      <source>Train 3D network</source>
      <translation>3D-Netz trainieren</translation>
    </message>
    <message>
      <source>Training</source>
      <translation>Training läuft</translation>
    </message>
    <message>
      <source>Trains a network that classifies clouds with no imagery. It takes a few minutes.
It learns from a partly classified cloud, from the confident points of a typed classification, or from points and polygons with a text field called class. A few hundred labelled points can be enough.
If you cancel, run it again with the same inputs and output to go on from there.</source>
      <translation>Trainiert ein Netz, das Wolken ohne Bilder klassifiziert. Das dauert einige Minuten.
Es lernt aus einer teilweise klassifizierten Wolke, aus den sicheren Punkten einer Klassifizierung aus Text oder aus Punkten und Polygonen mit einem Textfeld namens class. Einige hundert gelabelte Punkte können genügen.
Starten Sie es nach einem Abbruch mit denselben Eingaben und derselben Ausgabe erneut, um dort fortzufahren.</translation>
    </message>
    <message>
      <source>Train…</source>
      <translation>Trainieren…</translation>
    </message>
    <message>
      <source>Trusted revision</source>
      <translation>Vertrauenswürdige Revision</translation>
    </message>
    <message>
      <source>Try the demo</source>
      <translation>Demo ausprobieren</translation>
    </message>
    <message>
      <source>Type what to find, as in: road, grass, tree, car</source>
      <translation>Geben Sie ein, was gesucht wird, etwa: road, grass, tree, car</translation>
    </message>
    <message>
      <source>Units of heights</source>
      <translation>Einheit der Höhen</translation>
    </message>
    <message>
      <source>Units of the cloud</source>
      <translation>Einheit der Wolke</translation>
    </message>
    <message>
      <source>Update</source>
      <translation>Aktualisieren</translation>
    </message>
    <message>
      <source>Update engine</source>
      <translation>Engine aktualisieren</translation>
    </message>
    <message>
      <source>Use only the layer's selected polygons.</source>
      <translation>Verwendet nur die ausgewählten Polygone des Layers.</translation>
    </message>
    <message>
      <source>Use only the points that match, as in: Classification IN (2, 6) AND Z &lt; 120. The filter of a QGIS layer applies by itself.</source>
      <translation>Nur die passenden Punkte verwenden, etwa: Classification IN (2, 6) AND Z &lt; 120. Der Filter eines QGIS-Layers gilt von selbst.</translation>
    </message>
    <message>
      <source>Validation mIoU</source>
      <translation>mIoU der Validierung</translation>
    </message>
    <message>
      <source>Validation mIoU is {}, on {} labels that were held out.</source>
      <translation>Die mIoU der Validierung beträgt {}, auf {} zurückgehaltenen Labels.</translation>
    </message>
    <message>
      <source>View {}</source>
      <translation>Ansicht {}</translation>
    </message>
    <message>
      <source>Votes</source>
      <translation>Stimmen</translation>
    </message>
    <message>
      <source>Voting</source>
      <translation>Abstimmung</translation>
    </message>
    <message>
      <source>Weight</source>
      <translation>Gewicht</translation>
    </message>
    <message>
      <source>Weights</source>
      <translation>Gewichte</translation>
    </message>
    <message>
      <source>Weights to start from</source>
      <translation>Anfangsgewichte</translation>
    </message>
    <message>
      <source>What else the photos may show, as a class list. Start with + to add to the built-in list, as in: + rock, boat. Or type none.</source>
      <translation>Was die Fotos sonst zeigen können, als Klassenliste. Ein + am Anfang ergänzt die eingebaute Liste, etwa: + rock, boat. Oder geben Sie none ein.</translation>
    </message>
    <message>
      <source>Where the model runs.</source>
      <translation>Wo das Modell läuft.</translation>
    </message>
    <message>
      <source>Which to learn, by name or code, such as: ground, vegetation: 3 | 4 | 5, building. If left out, all that have labels.</source>
      <translation>Welche gelernt werden, nach Name oder Code, etwa: ground, vegetation: 3 | 4 | 5, building. Ohne Angabe alle, die Labels haben.</translation>
    </message>
    <message>
      <source>Wording</source>
      <translation>Formulierung</translation>
    </message>
    <message>
      <source>Write the cloud, the photos and the cameras, and stop.</source>
      <translation>Schreibt nur die Wolke, die Fotos und die Kameras.</translation>
    </message>
    <message>
      <source>Writes a new cloud with classes merged, renamed or given other codes. Separate rules with commas, as in: paved: road | path = 11, car = 70, vehicle: truck.
Every other attribute is kept, extra dimensions included.</source>
      <translation>Schreibt eine neue Wolke mit zusammengeführten, umbenannten oder umkodierten Klassen. Trennen Sie Regeln mit Kommas, etwa: paved: road | path = 11, car = 70, vehicle: truck.
Alle anderen Attribute bleiben erhalten, auch zusätzliche Dimensionen.</translation>
    </message>
    <message>
      <source>Writes the points of some classes, or of all but those, to a new cloud.
Every attribute is kept, extra dimensions included, and so are the names and colours.</source>
      <translation>Schreibt die Punkte einiger Klassen, oder aller außer diesen, in eine neue Wolke.
Alle Attribute bleiben erhalten, auch zusätzliche Dimensionen, ebenso Namen und Farben.</translation>
    </message>
    <message>
      <source>Writing the result</source>
      <translation>Ergebnis schreiben</translation>
    </message>
    <message>
      <source>[Save to temporary file]</source>
      <translation>[In temporäre Datei speichern]</translation>
    </message>
    <message>
      <source>accuracy,assessment,iou,f1,confusion matrix,validation</source>
      <translation>genauigkeit,bewertung,iou,f1,konfusionsmatrix,validierung</translation>
    </message>
    <message>
      <source>auto is half on a GPU, and for siglip2 on a CPU that has bfloat16.</source>
      <translation>auto bedeutet half auf einer GPU, und für siglip2 auf einer CPU mit bfloat16.</translation>
    </message>
    <message>
      <source>default uses the geometry of the cloud; paper follows the published method.</source>
      <translation>default nutzt die Geometrie der Wolke; paper folgt der veröffentlichten Methode.</translation>
    </message>
    <message>
      <source>detect finds stray points under and over the cloud, and gives them the codes 7 and 18.</source>
      <translation>detect findet Ausreißer unter und über der Wolke und gibt ihnen die Codes 7 und 18.</translation>
    </message>
    <message>
      <source>filter,select,remove</source>
      <translation>filtern,auswählen,entfernen</translation>
    </message>
    <message>
      <source>fixed (the model's own), a score from 0 to 1, median, mean, mean+0.5sd or mean-0.5sd.</source>
      <translation>fixed (der des Modells), ein Wert von 0 bis 1, median, mean, mean+0.5sd oder mean-0.5sd.</translation>
    </message>
    <message>
      <source>footprints,instances,height,cars,trees,buildings</source>
      <translation>grundrisse,instanzen,höhe,autos,bäume,gebäude</translation>
    </message>
    <message>
      <source>geotiff,land cover,categorical,map</source>
      <translation>geotiff,landbedeckung,kategorial,karte</translation>
    </message>
    <message>
      <source>gta adds both of the paper's modules to sqn: augmentation (pda) and alignment (csa).</source>
      <translation>gta ergänzt sqn um beide Module des Artikels: Augmentierung (pda) und Angleichung (csa).</translation>
    </message>
    <message>
      <source>lidar,deep learning,weakly supervised,labels,weights,gta</source>
      <translation>lidar,deep learning,schwach überwacht,labels,gewichte,gta</translation>
    </message>
    <message>
      <source>lidar,photogrammetry,segmentation,open vocabulary,text,las</source>
      <translation>lidar,photogrammetrie,segmentierung,offenes vokabular,text,las</translation>
    </message>
    <message>
      <source>lidar,predict,ground,vegetation,building,weights,gta</source>
      <translation>lidar,vorhersage,boden,vegetation,gebäude,gewichte,gta</translation>
    </message>
    <message>
      <source>photos,footprints,orientation,metashape,pix4d,odm,colmap</source>
      <translation>fotos,bodenabdeckung,orientierung,metashape,pix4d,odm,colmap</translation>
    </message>
    <message>
      <source>reclassify,rename,combine</source>
      <translation>reklassifizieren,umbenennen,kombinieren</translation>
    </message>
    <message>
      <source>right</source>
      <translation>richtig</translation>
    </message>
    <message>
      <source>siglip2, siglip2-large, siglip2-so400m, sam3, sam3-litetext, sa2va, grounding-dino, mm-grounding-dino, llmdet, owlv2, owl-vit, or the hub id or folder of a checkpoint of the same type. Or none, to go by the examples alone.</source>
      <translation>siglip2, siglip2-large, siglip2-so400m, sam3, sam3-litetext, sa2va, grounding-dino, mm-grounding-dino, llmdet, owlv2, owl-vit, oder Hub-ID oder Ordner eines Checkpoints desselben Typs. Oder none, um nur nach den Beispielen zu gehen.</translation>
    </message>
    <message>
      <source>vectorize,area,land cover,paved</source>
      <translation>vektorisieren,fläche,landbedeckung,versiegelt</translation>
    </message>
    <message>
      <source>wrong</source>
      <translation>falsch</translation>
    </message>
    <message>
      <source>{checks} check points: RMS {rms_px:.2f} px</source>
      <translation>{checks} Kontrollpunkte: RMS {rms_px:.2f} px</translation>
    </message>
    <message>
      <source>{name} (code {code}, {placement}): {0} points, {1} m²</source>
      <translation>{name} (Code {code}, {placement}): {0} Punkte, {1} m²</translation>
    </message>
    <message>
      <source>{name}: IoU {iou:.1f}, F1 {f1:.1f}</source>
      <translation>{name}: IoU {iou:.1f}, F1 {f1:.1f}</translation>
    </message>
    <message>
      <source>{} classified</source>
      <translation>{} klassifiziert</translation>
    </message>
    <message>
      <source>{} found</source>
      <translation>{} gefunden</translation>
    </message>
    <message>
      <source>{} is missing or not valid.</source>
      <translation>{} fehlt oder ist ungültig.</translation>
    </message>
    <message>
      <source>{} labels</source>
      <translation>{} Labels</translation>
    </message>
    <message>
      <source>{} objects</source>
      <translation>{} Objekte</translation>
    </message>
    <message>
      <source>{} points</source>
      <translation>{} Punkte</translation>
    </message>
    <message>
      <source>{} polygons</source>
      <translation>{} Polygone</translation>
    </message>
    <message>
      <source>{} raster</source>
      <translation>{} Raster</translation>
    </message>
    <message>
      <source>{}, with confidence {}.</source>
      <translation>{}, mit Konfidenz {}.</translation>
    </message>
  </context>
  <context>
    <name>Messages</name>
    <message>
      <source> with a value in "{0}"</source>
      <translation> mit einem Wert in "{0}"</translation>
    </message>
    <message>
      <source>"{0}" is empty or too long for Grounding DINO; use a few words.</source>
      <translation>"{0}" ist leer oder für Grounding DINO zu lang; verwenden Sie wenige Wörter.</translation>
    </message>
    <message>
      <source>"{0}" is in two rules; put it in one.</source>
      <translation>"{0}" steht in zwei Regeln; nennen Sie es in einer.</translation>
    </message>
    <message>
      <source>"{0}" is no camera orientation</source>
      <translation>"{0}" ist keine Kameraorientierung</translation>
    </message>
    <message>
      <source>"{0}" is no choice of bands; give one or three numbers from 1, as in 3, 2, 1.</source>
      <translation>"{0}" ist keine Wahl von Kanälen; geben Sie eine oder drei Zahlen ab 1 an, etwa 3, 2, 1.</translation>
    </message>
    <message>
      <source>"{0}" is no extent; give xmin,ymin,xmax,ymax in that order.</source>
      <translation>"{0}" ist keine Ausdehnung; geben Sie xmin,ymin,xmax,ymax in dieser Reihenfolge an.</translation>
    </message>
    <message>
      <source>"{0}" is no list of inputs; use geometry, returns, colour or intensity.</source>
      <translation>„{0}“ ist keine Liste von Eingangsgrößen; verwenden Sie geometry, returns, colour oder intensity.</translation>
    </message>
    <message>
      <source>"{0}" is no offset; give metres east, north and up, as in 1.5, 0, -47.</source>
      <translation>"{0}" ist kein Versatz; geben Sie Meter nach Osten, Norden und oben an, etwa 1.5, 0, -47.</translation>
    </message>
    <message>
      <source>"{0}" is no placement; use ground, above or anywhere, with flat or upright and with thin if they apply, or put the text in double quotes.</source>
      <translation>"{0}" ist keine Lage; verwenden Sie ground, above oder anywhere, bei Bedarf mit flat oder upright und mit thin, oder setzen Sie den Text in doppelte Anführungszeichen.</translation>
    </message>
    <message>
      <source>"{0}" is no {1}; use {2}, or the hub id or folder of a checkpoint of the same type.</source>
      <translation>"{0}" ist kein {1}; verwenden Sie {2}, oder Hub-ID oder Ordner eines Checkpoints desselben Typs.</translation>
    </message>
    <message>
      <source>"{0}" is no {1}; use {2}.</source>
      <translation>"{0}" ist für {1} ungültig; verwenden Sie {2}.</translation>
    </message>
    <message>
      <source>"{0}" is not a LAS code; use a whole number from 0 to 255.</source>
      <translation>"{0}" ist kein LAS-Code; verwenden Sie eine ganze Zahl von 0 bis 255.</translation>
    </message>
    <message>
      <source>"{0}" is not a known CRS</source>
      <translation>"{0}" ist kein bekanntes KBS</translation>
    </message>
    <message>
      <source>"{0}" is not a known CRS; give a code such as EPSG:32615.</source>
      <translation>"{0}" ist kein bekanntes KBS; geben Sie einen Code wie EPSG:32615 an.</translation>
    </message>
    <message>
      <source>"{0}" is not a threshold; use fixed, mean, median, mean+0.5sd, mean-0.5sd or a score from 0 to 1.</source>
      <translation>"{0}" ist kein Schwellenwert; verwenden Sie fixed, mean, median, mean+0.5sd, mean-0.5sd oder einen Wert von 0 bis 1.</translation>
    </message>
    <message>
      <source>"{0}" on line {1} is no colour such as #1f78ff</source>
      <translation>"{0}" in Zeile {1} ist keine Farbe wie #1f78ff</translation>
    </message>
    <message>
      <source>"{0}" on line {1} is no placement</source>
      <translation>"{0}" in Zeile {1} ist keine Lage</translation>
    </message>
    <message>
      <source>"{0}" on line {1} is no scale such as 3cm</source>
      <translation>"{0}" in Zeile {1} ist kein Maßstab wie 3cm</translation>
    </message>
    <message>
      <source>"{0}" on line {1} is not a plain number</source>
      <translation>"{0}" in Zeile {1} ist keine einfache Zahl</translation>
    </message>
    <message>
      <source>"{0}" shares code {1} with another class, and {2} has no label to tell them apart; give that code, or classify to .copc.laz.</source>
      <translation>"{0}" teilt den Code {1} mit einer anderen Klasse, und {2} hat kein label zur Unterscheidung; geben Sie diesen Code an, oder klassifizieren Sie nach .copc.laz.</translation>
    </message>
    <message>
      <source>"{0}" would be merged into both {1} and {2}; list it once, or score a .copc.laz, which tells shared codes apart.</source>
      <translation>"{0}" würde sowohl in {1} als auch in {2} aufgehen; nennen Sie es einmal, oder bewerten Sie eine .copc.laz, die geteilte Codes unterscheidet.</translation>
    </message>
    <message>
      <source>"{0}…" is over the model's {1} tokens; shorten it.</source>
      <translation>"{0}…" überschreitet die {1} Token des Modells; kürzen Sie es.</translation>
    </message>
    <message>
      <source>--edges=sharp works only with a siglip2 model; choose one, or leave it out.</source>
      <translation>--edges=sharp funktioniert nur mit einem siglip2-Modell; wählen Sie eines oder lassen Sie es weg.</translation>
    </message>
    <message>
      <source>--units={0} contradicts the CRS {1}; leave it out, and give --height-units or --cloud-crs if the cloud states the wrong one.</source>
      <translation>--units={0} widerspricht dem KBS {1}; lassen Sie es weg und geben Sie --height-units oder --cloud-crs an, falls die Angabe der Wolke falsch ist.</translation>
    </message>
    <message>
      <source>A cache of {0} GB is out of range; use 0 to {1}.</source>
      <translation>Ein Cache von {0} GB ist unzulässig; verwenden Sie 0 bis {1}.</translation>
    </message>
    <message>
      <source>A cell of {0} m is out of range; use 0.001 to {1}.</source>
      <translation>Eine Zelle von {0} m ist unzulässig; verwenden Sie 0.001 bis {1}.</translation>
    </message>
    <message>
      <source>A confidence of {0} is out of range; use 0 to 100.</source>
      <translation>Eine Konfidenz von {0} liegt außerhalb des Bereichs; verwenden Sie 0 bis 100.</translation>
    </message>
    <message>
      <source>A distance of {0} is out of range; use 0 to {1} metres.</source>
      <translation>Ein Abstand von {0} ist unzulässig; verwenden Sie 0 bis {1} Meter.</translation>
    </message>
    <message>
      <source>A double quote in the class list is never closed; add the other ".</source>
      <translation>Ein doppeltes Anführungszeichen in der Klassenliste wird nie geschlossen; ergänzen Sie das zweite ".</translation>
    </message>
    <message>
      <source>A fill distance of {0} is out of range; use 0 to {1}.</source>
      <translation>Ein Füllabstand von {0} ist unzulässig; verwenden Sie 0 bis {1}.</translation>
    </message>
    <message>
      <source>A floor of {0} is not a score; use a number from 0 to 1.</source>
      <translation>Eine Untergrenze von {0} ist kein gültiger Wert; verwenden Sie eine Zahl von 0 bis 1.</translation>
    </message>
    <message>
      <source>A preview needs an area; give polygons, or xmin,ymin,xmax,ymax.</source>
      <translation>Eine Vorschau braucht ein Gebiet; geben Sie Polygone oder xmin,ymin,xmax,ymax an.</translation>
    </message>
    <message>
      <source>A resolution of {0} is out of range; use 0.001 to 100.</source>
      <translation>Eine Auflösung von {0} ist unzulässig; verwenden Sie 0.001 bis 100.</translation>
    </message>
    <message>
      <source>A scale of {0} a pixel is out of range; use 1mm to 100m.</source>
      <translation>Ein Maßstab von {0} je Pixel ist unzulässig; verwenden Sie 1mm bis 100m.</translation>
    </message>
    <message>
      <source>A seed of {0} is out of range; use 0 to 4,294,967,295.</source>
      <translation>Ein Startwert von {0} liegt außerhalb des Bereichs; verwenden Sie 0 bis 4.294.967.295.</translation>
    </message>
    <message>
      <source>An area of {0} m² is out of range; use 0 to {1}.</source>
      <translation>Eine Fläche von {0} m² ist unzulässig; verwenden Sie 0 bis {1}.</translation>
    </message>
    <message>
      <source>Another QGIS is installing into {0}; wait until it has ended.</source>
      <translation>Ein anderes QGIS installiert gerade nach {0}; warten Sie, bis es fertig ist.</translation>
    </message>
    <message>
      <source>Blocks of {0} points are too small; use 1000 or more.</source>
      <translation>Blöcke von {0} Punkten sind zu klein; verwenden Sie 1000 oder mehr.</translation>
    </message>
    <message>
      <source>Both cameras and an orthophoto were given; choose one of the two.</source>
      <translation>Es wurden Kameras und ein Orthophoto angegeben; wählen Sie eines von beiden.</translation>
    </message>
    <message>
      <source>Both examples and masks were given; choose one of the two.</source>
      <translation>Es wurden Beispiele und Masken angegeben; wählen Sie eines von beiden.</translation>
    </message>
    <message>
      <source>Both polygons and an extent were given; choose one area.</source>
      <translation>Es wurden Polygone und eine Ausdehnung angegeben; wählen Sie ein Gebiet.</translation>
    </message>
    <message>
      <source>Both weights to start from and random ones were given; choose one.</source>
      <translation>Es wurden Anfangsgewichte und zufällige Gewichte zugleich angegeben; wählen Sie eines.</translation>
    </message>
    <message>
      <source>Both {0} and {1} could be the {2} for {3}; move one away.</source>
      <translation>Sowohl {0} als auch {1} könnte die Datei ({2}) für {3} sein; verschieben Sie eine davon.</translation>
    </message>
    <message>
      <source>Cameras were given twice; choose a folder, a file or a layer.</source>
      <translation>Kameras wurden doppelt angegeben; wählen Sie einen Ordner, eine Datei oder einen Layer.</translation>
    </message>
    <message>
      <source>Cells of {0} m are far finer than the points, which lie about {1} m apart; choose larger cells.</source>
      <translation>Zellen von {0} m sind viel feiner als die Punkte, die etwa {1} m auseinanderliegen; wählen Sie größere Zellen.</translation>
    </message>
    <message>
      <source>Choose either a reference cloud or reference polygons.</source>
      <translation>Wählen Sie entweder eine Referenzwolke oder Referenzpolygone.</translation>
    </message>
    <message>
      <source>Codes in use in this cloud led to {0}; type those codes to get the same in other tiles.</source>
      <translation>In dieser Wolke belegte Codes führten zu {0}; geben Sie diese Codes ein, um in anderen Kacheln dieselben zu erhalten.</translation>
    </message>
    <message>
      <source>Every point of {0} is noise or withheld; clear those marks or choose another cloud.</source>
      <translation>Jeder Punkt von {0} ist Rauschen oder zurückgehalten; entfernen Sie diese Markierungen oder wählen Sie eine andere Wolke.</translation>
    </message>
    <message>
      <source>Every point of {0} is withheld or filtered out; choose another cloud.</source>
      <translation>Jeder Punkt von {0} ist zurückgehalten oder ausgefiltert; wählen Sie eine andere Wolke.</translation>
    </message>
    <message>
      <source>Footprints need the height of the ground; give a cloud or that height.</source>
      <translation>Bodenabdeckungen brauchen die Höhe des Bodens; geben Sie eine Wolke oder diese Höhe an.</translation>
    </message>
    <message>
      <source>From above, with north up</source>
      <translation>Von oben, genordet</translation>
    </message>
    <message>
      <source>In the reference</source>
      <translation>In der Referenz</translation>
    </message>
    <message>
      <source>In the result</source>
      <translation>Im Ergebnis</translation>
    </message>
    <message>
      <source>Neither file has a class "{0}" to merge or ignore; use a code from 0 to 255 or one of {1}.</source>
      <translation>Keine der Dateien hat eine Klasse "{0}" zum Zusammenführen oder Ignorieren; verwenden Sie einen Code von 0 bis 255 oder eines von {1}.</translation>
    </message>
    <message>
      <source>Neither file has a class "{0}" to merge or ignore; use a code from 0 to 255.</source>
      <translation>Keine der Dateien hat eine Klasse "{0}" zum Zusammenführen oder Ignorieren; verwenden Sie einen Code von 0 bis 255.</translation>
    </message>
    <message>
      <source>No Dask scheduler answers at {0}; start one with: dask scheduler, or leave the scheduler out.</source>
      <translation>Unter {0} antwortet kein Dask-Scheduler; starten Sie einen mit: dask scheduler, oder lassen Sie den Scheduler weg.</translation>
    </message>
    <message>
      <source>No cameras were given for {0}, and GPS and gimbal tags are degrees off; {1} as the cameras.</source>
      <translation>Für {0} wurden keine Kameras angegeben, und GPS- und Gimbal-Angaben weichen um Grade ab; {1} als Kameras.</translation>
    </message>
    <message>
      <source>No cameras were given; choose a camera file or a project folder.</source>
      <translation>Es wurden keine Kameras angegeben; wählen Sie eine Kameradatei oder einen Projektordner.</translation>
    </message>
    <message>
      <source>No classes were given; type some, such as "road, tree, building".</source>
      <translation>Es wurden keine Klassen angegeben; geben Sie welche ein, etwa "road, tree, building".</translation>
    </message>
    <message>
      <source>No code from {0} to 255 is left for "{1}"; give it one, as in name=40, or list fewer classes.</source>
      <translation>Für "{1}" ist kein Code von {0} bis 255 mehr frei; geben Sie einen an, etwa name=40, oder nennen Sie weniger Klassen.</translation>
    </message>
    <message>
      <source>No example in {0} can be placed on the cloud; check their CRS.</source>
      <translation>Kein Beispiel in {0} lässt sich auf der Wolke verorten; prüfen Sie das KBS.</translation>
    </message>
    <message>
      <source>No example in {0} lies on the cloud; check their place and CRS.</source>
      <translation>Kein Beispiel in {0} liegt auf der Wolke; prüfen Sie Lage und KBS.</translation>
    </message>
    <message>
      <source>No folder named images lies near {0}; give the photos' folder.</source>
      <translation>Bei {0} liegt kein Ordner namens images; geben Sie den Ordner der Fotos an.</translation>
    </message>
    <message>
      <source>No orthophoto was found at {0}; choose a raster or a folder of them.</source>
      <translation>Unter {0} wurde kein Orthophoto gefunden; wählen Sie ein Raster oder einen Ordner damit.</translation>
    </message>
    <message>
      <source>No photo sees {0} of the points; check that the cameras fit the cloud.</source>
      <translation>Kein Foto sieht {0} der Punkte; prüfen Sie, ob die Kameras zur Wolke passen.</translation>
    </message>
    <message>
      <source>No point got a class; try other wordings, or add examples.</source>
      <translation>Kein Punkt hat eine Klasse erhalten; versuchen Sie andere Formulierungen, oder setzen Sie Beispiele.</translation>
    </message>
    <message>
      <source>No point of {0} has a class in {1}; {2}.</source>
      <translation>Kein Punkt von {0} hat eine Klasse in {1}; {2}.</translation>
    </message>
    <message>
      <source>No point of {0} lies in the area of interest; check its place and CRS.</source>
      <translation>Kein Punkt von {0} liegt im Gebiet; prüfen Sie dessen Lage und KBS.</translation>
    </message>
    <message>
      <source>No point of {0} passes the filter; change it or remove it.</source>
      <translation>Kein Punkt von {0} erfüllt den Filter; ändern oder entfernen Sie ihn.</translation>
    </message>
    <message>
      <source>No town has seed {0} and size {1}; use a seed from 0 and a size from {2} to {3} metres.</source>
      <translation>Keine Stadt hat den Startwert {0} und die Größe {1}; verwenden Sie einen Startwert ab 0 und eine Größe von {2} bis {3} Metern.</translation>
    </message>
    <message>
      <source>Nothing of {0} matches those choices, so the result is empty.</source>
      <translation>Nichts in {0} passt zu dieser Auswahl, daher ist das Ergebnis leer.</translation>
    </message>
    <message>
      <source>Other classes share the codes in "{0}"; give it one, as in {1}: a | b = {2}.</source>
      <translation>Andere Klassen teilen die Codes in "{0}"; geben Sie einen an, etwa {1}: a | b = {2}.</translation>
    </message>
    <message>
      <source>Points of each reference class (rows) by result (columns).</source>
      <translation>Punkte jeder Referenzklasse (Zeilen) nach Ergebnis (Spalten).</translation>
    </message>
    <message>
      <source>QGIS cannot open the cloud, so the area to draw the imagery for is unknown; choose a COPC or VPC layer, or an orthophoto file.</source>
      <translation>QGIS kann die Wolke nicht öffnen, daher ist das Gebiet für die Bilder unbekannt; wählen Sie einen COPC- oder VPC-Layer oder eine Orthophoto-Datei.</translation>
    </message>
    <message>
      <source>QGIS cannot open {0}, a plain LAS 1.4 file with extra dimensions; write .copc.laz to see it there.</source>
      <translation>QGIS kann {0} nicht öffnen, eine einfache LAS-1.4-Datei mit zusätzlichen Dimensionen; schreiben Sie .copc.laz, um sie dort zu sehen.</translation>
    </message>
    <message>
      <source>QGIS will draw {0} in place of {1}, taking it for its index; rename one of them.</source>
      <translation>QGIS wird {0} anstelle von {1} zeichnen, weil es sie für deren Index hält; benennen Sie eine um.</translation>
    </message>
    <message>
      <source>QGIS would mix up {0} with the input {1}, because both use the index {2}; give the output another name.</source>
      <translation>QGIS würde {0} mit der Eingabe {1} verwechseln, weil beide den Index {2} verwenden; geben Sie der Ausgabe einen anderen Namen.</translation>
    </message>
    <message>
      <source>Run this again within a week to go on from here; the work so far is in {0}.</source>
      <translation>Starten Sie dies binnen einer Woche erneut, um hier fortzufahren; die bisherige Arbeit liegt in {0}.</translation>
    </message>
    <message>
      <source>Sa2VA failed ({0}); check the GPU's memory and the checkpoint, or choose another model.</source>
      <translation>Sa2VA ist fehlgeschlagen ({0}); prüfen Sie den Speicher der GPU und den Checkpoint, oder wählen Sie ein anderes Modell.</translation>
    </message>
    <message>
      <source>Sa2VA needs an NVIDIA GPU, and none was found; choose another model.</source>
      <translation>Sa2VA braucht eine NVIDIA-GPU, und es wurde keine gefunden; wählen Sie ein anderes Modell.</translation>
    </message>
    <message>
      <source>Sa2VA's environment could not be installed in {0} (status {1}); check the network and the disk, or set {2} to a Python that has {3}.</source>
      <translation>Die Umgebung von Sa2VA ließ sich nicht in {0} installieren (Status {1}); prüfen Sie Netzwerk und Datenträger, oder setzen Sie {2} auf ein Python mit {3}.</translation>
    </message>
    <message>
      <source>Some of {0} has no place in {1}; check their CRS.</source>
      <translation>Ein Teil von {0} hat keinen Ort in {1}; prüfen Sie ihr KBS.</translation>
    </message>
    <message>
      <source>The CRS of {0} cannot be read, so it is taken to be in metres.</source>
      <translation>Das KBS von {0} ist nicht lesbar, daher werden Meter angenommen.</translation>
    </message>
    <message>
      <source>The alignment of imagery and cloud could not be checked, for lack of colour, detail or overlap; look over the result for a shift.</source>
      <translation>Die Ausrichtung von Bildern und Wolke ließ sich mangels Farbe, Details oder Überlappung nicht prüfen; achten Sie im Ergebnis auf einen Versatz.</translation>
    </message>
    <message>
      <source>The angles in {0} may be in {1} and not in degrees; give their unit, as in --angles {2}.</source>
      <translation>Die Winkel in {0} sind vielleicht in {1} und nicht in Grad; geben Sie ihre Einheit an, etwa --angles {2}.</translation>
    </message>
    <message>
      <source>The area of interest lies outside the cloud; check its place and CRS.</source>
      <translation>Das Gebiet liegt außerhalb der Wolke; prüfen Sie Lage und KBS.</translation>
    </message>
    <message>
      <source>The area {0} was not found; give polygons, or xmin,ymin,xmax,ymax.</source>
      <translation>Das Gebiet {0} wurde nicht gefunden; geben Sie Polygone oder xmin,ymin,xmax,ymax an.</translation>
    </message>
    <message>
      <source>The cache {0} cannot be made ({1}); choose another folder.</source>
      <translation>Der Cache {0} lässt sich nicht anlegen ({1}); wählen Sie einen anderen Ordner.</translation>
    </message>
    <message>
      <source>The cache {0} is no folder; choose one that exists.</source>
      <translation>Der Cache {0} ist kein Ordner; wählen Sie einen vorhandenen.</translation>
    </message>
    <message>
      <source>The cameras in {0} and the cloud {1} do not align: none of them sees it, as they lie about {2} m beside it and {3} m {4} it, most likely because their CRS, height datum or local offset differs; give --crs, --cloud-crs or --offset.</source>
      <translation>Die Kameras in {0} und die Wolke {1} passen nicht zusammen: Keine sieht sie, denn sie liegen etwa {2} m daneben und in der Höhe {3} m entfernt ({4}), wohl weil KBS, Höhenbezug oder lokaler Versatz abweichen; geben Sie --crs, --cloud-crs oder --offset an.</translation>
    </message>
    <message>
      <source>The cameras in {0} cannot be moved from {1} to {2}; export them in the cloud's CRS.</source>
      <translation>Die Kameras in {0} lassen sich nicht von {1} nach {2} umrechnen; exportieren Sie sie im KBS der Wolke.</translation>
    </message>
    <message>
      <source>The cameras in {0} lie outside the area of the cloud's CRS; give their own CRS.</source>
      <translation>Die Kameras in {0} liegen außerhalb des Gültigkeitsbereichs des KBS der Wolke; geben Sie ihr eigenes KBS an.</translation>
    </message>
    <message>
      <source>The cameras {0} do not exist; choose a camera file or its folder.</source>
      <translation>Die Kameras {0} existieren nicht; wählen Sie eine Kameradatei oder ihren Ordner.</translation>
    </message>
    <message>
      <source>The cameras' CRS</source>
      <translation>Das KBS der Kameras</translation>
    </message>
    <message>
      <source>The class "{0}" cannot be read; write it as name, name=code or name: wording | wording @ placement = code, with double quotes round any : | @ = in the text.</source>
      <translation>Die Klasse "{0}" ist nicht lesbar; schreiben Sie Name, Name=Code oder Name: Formulierung | Formulierung @ Lage = Code, mit doppelten Anführungszeichen um jedes : | @ = im Text.</translation>
    </message>
    <message>
      <source>The class "{0}" is listed twice; list it once, with its wordings as in name: wording | wording.</source>
      <translation>Die Klasse "{0}" ist doppelt aufgeführt; nennen Sie sie einmal, mit ihren Formulierungen wie in Name: Formulierung | Formulierung.</translation>
    </message>
    <message>
      <source>The class list is over {0} characters long; shorten it.</source>
      <translation>Die Klassenliste ist über {0} Zeichen lang; kürzen Sie sie.</translation>
    </message>
    <message>
      <source>The class table {0} was not found; choose a file, or type classes.</source>
      <translation>Die Klassentabelle {0} wurde nicht gefunden; wählen Sie eine Datei, oder geben Sie Klassen ein.</translation>
    </message>
    <message>
      <source>The class text "{0}…" is over {1} characters long; shorten it, or put commas between the classes.</source>
      <translation>Der Klassentext "{0}…" ist über {1} Zeichen lang; kürzen Sie ihn, oder setzen Sie Kommas zwischen die Klassen.</translation>
    </message>
    <message>
      <source>The class text {0} holds a control character; retype it.</source>
      <translation>Der Klassentext {0} enthält ein Steuerzeichen; geben Sie ihn neu ein.</translation>
    </message>
    <message>
      <source>The classes have over {0} scales; give several the same one.</source>
      <translation>Die Klassen haben über {0} Maßstäbe; geben Sie mehreren denselben.</translation>
    </message>
    <message>
      <source>The classes have over {0} wordings in all; remove some.</source>
      <translation>Die Klassen haben zusammen über {0} Formulierungen; entfernen Sie einige.</translation>
    </message>
    <message>
      <source>The cloud has its own "{0}", which is kept; ours is named "{1}".</source>
      <translation>Die Wolke hat ihr eigenes "{0}", das erhalten bleibt; unseres heißt "{1}".</translation>
    </message>
    <message>
      <source>The cloud is in degrees, and the cameras in {0} state no CRS; give theirs with --crs.</source>
      <translation>Die Wolke ist in Grad, und die Kameras in {0} nennen kein KBS; geben Sie es mit --crs an.</translation>
    </message>
    <message>
      <source>The cloud {0} claims {1} points, over the limit of {2}; split it into tiles.</source>
      <translation>Die Wolke {0} gibt {1} Punkte an, über der Grenze von {2}; teilen Sie sie in Kacheln.</translation>
    </message>
    <message>
      <source>The cloud {0} has no classes yet; classify it first.</source>
      <translation>Die Wolke {0} hat noch keine Klassen; klassifizieren Sie sie zuerst.</translation>
    </message>
    <message>
      <source>The cloud {0} has no colour to classify by; give oriented photos (--cameras) or an orthophoto (--ortho), or colour it first, as with PDAL's filters.colorization.</source>
      <translation>Die Wolke {0} hat keine Farben zum Klassifizieren; geben Sie orientierte Fotos (--cameras) oder ein Orthophoto (--ortho) an, oder färben Sie sie zuerst ein, etwa mit filters.colorization von PDAL.</translation>
    </message>
    <message>
      <source>The cloud {0} has no points; choose another.</source>
      <translation>Die Wolke {0} hat keine Punkte; wählen Sie eine andere.</translation>
    </message>
    <message>
      <source>The cloud {0} has no {1}, which {2} was trained with; train again with the inputs set to: {3}.</source>
      <translation>Der Wolke {0} fehlt {1}, womit {2} trainiert wurde; trainieren Sie erneut mit den Eingangsgrößen: {3}.</translation>
    </message>
    <message>
      <source>The cloud {0} has no {1}; leave that out of the inputs.</source>
      <translation>Der Wolke {0} fehlt {1}; lassen Sie das bei den Eingangsgrößen weg.</translation>
    </message>
    <message>
      <source>The cloud {0} is geocentric, so its Z is no height; reproject it and its cameras to a CRS such as UTM.</source>
      <translation>Die Wolke {0} ist geozentrisch, ihr Z also keine Höhe; projizieren Sie sie und ihre Kameras in ein KBS wie UTM.</translation>
    </message>
    <message>
      <source>The cloud {0} is in a format that is not supported ({1}); convert it to LAS, LAZ or PLY, as with PDAL or CloudCompare.</source>
      <translation>Die Wolke {0} hat ein nicht unterstütztes Format ({1}); wandeln Sie sie in LAS, LAZ oder PLY um, etwa mit PDAL oder CloudCompare.</translation>
    </message>
    <message>
      <source>The cloud {0} is not a file or folder; choose a LAS, LAZ, COPC or PLY file, an ept.json, a VPC, or a folder of tiles.</source>
      <translation>Die Wolke {0} ist weder Datei noch Ordner; wählen Sie eine LAS-, LAZ-, COPC- oder PLY-Datei, eine ept.json, eine VPC oder einen Ordner mit Kacheln.</translation>
    </message>
    <message>
      <source>The cloud {0} is truncated or damaged ({1}); copy or export it again.</source>
      <translation>Die Wolke {0} ist abgeschnitten oder beschädigt ({1}); kopieren oder exportieren Sie sie erneut.</translation>
    </message>
    <message>
      <source>The cloud {0} may not be read; check its permissions.</source>
      <translation>Die Wolke {0} darf nicht gelesen werden; prüfen Sie ihre Zugriffsrechte.</translation>
    </message>
    <message>
      <source>The cloud {0} spans over {1} km; check its scale, or remove its stray points.</source>
      <translation>Die Wolke {0} erstreckt sich über mehr als {1} km; prüfen Sie ihren Maßstab, oder entfernen Sie Ausreißer.</translation>
    </message>
    <message>
      <source>The cloud {0} states no CRS, and its shapes suggest feet; give its unit with --units=feet or --units=metres, that of its heights alone with --height-units=feet, or its CRS with --cloud-crs.</source>
      <translation>Die Wolke {0} nennt kein KBS, und ihre Formen deuten auf Fuß; geben Sie ihre Einheit mit --units=feet oder --units=metres an, nur die der Höhen mit --height-units=feet oder ihr KBS mit --cloud-crs.</translation>
    </message>
    <message>
      <source>The cloud {0} states no CRS, and seems to be in degrees; give its CRS, as in --cloud-crs=EPSG:4326.</source>
      <translation>Die Wolke {0} nennt kein KBS und scheint in Grad zu sein; geben Sie ihr KBS an, etwa --cloud-crs=EPSG:4326.</translation>
    </message>
    <message>
      <source>The cloud {0} states no unit of heights, and its shapes suggest feet; give it with --height-units=feet or --height-units=metres.</source>
      <translation>Die Wolke {0} nennt keine Einheit der Höhen, und ihre Formen deuten auf Fuß; geben Sie sie mit --height-units=feet oder --height-units=metres an.</translation>
    </message>
    <message>
      <source>The cloud {0} was not found; choose a layer or a file.</source>
      <translation>Die Wolke {0} wurde nicht gefunden; wählen Sie einen Layer oder eine Datei.</translation>
    </message>
    <message>
      <source>The cluster at {0} was lost, or its workers keep dying; check their logs and memory, and run this again.</source>
      <translation>Der Cluster unter {0} ging verloren, oder seine Worker stürzen immer wieder ab; prüfen Sie deren Protokolle und Speicher, und starten Sie dies erneut.</translation>
    </message>
    <message>
      <source>The coordinates {0}, {1} are no longitude and latitude in {2}; give the cloud's true CRS with --cloud-crs.</source>
      <translation>Die Koordinaten {0}, {1} sind keine Länge und Breite in {2}; geben Sie das wahre KBS der Wolke mit --cloud-crs an.</translation>
    </message>
    <message>
      <source>The disk that holds {0} is full; free some space or write elsewhere.</source>
      <translation>Der Datenträger mit {0} ist voll; geben Sie Platz frei oder schreiben Sie woandershin.</translation>
    </message>
    <message>
      <source>The download from {0} has the wrong checksum; try again, and check that no proxy changes it.</source>
      <translation>Der Download von {0} hat die falsche Prüfsumme; versuchen Sie es erneut, und prüfen Sie, dass kein Proxy ihn verändert.</translation>
    </message>
    <message>
      <source>The engine could not be installed ({0}); check the network, the proxy in QGIS's options and the disk, and try again.</source>
      <translation>Die Engine ließ sich nicht installieren ({0}); prüfen Sie das Netzwerk, den Proxy in den Optionen von QGIS und den Datenträger, und versuchen Sie es erneut.</translation>
    </message>
    <message>
      <source>The engine failed ({0}); please report it, with Copy diagnostics from the OV Segment panel.</source>
      <translation>Die Engine ist fehlgeschlagen ({0}); bitte melden Sie das, mit Diagnose kopieren im Bedienfeld von OV Segment.</translation>
    </message>
    <message>
      <source>The engine is incomplete ({0}); choose Set up engine in the OV Segment panel, and repair it.</source>
      <translation>Die Engine ist unvollständig ({0}); wählen Sie Engine einrichten im Bedienfeld von OV Segment, und reparieren Sie sie.</translation>
    </message>
    <message>
      <source>The engine is not installed at {0}; choose Set up engine in the OV Segment panel.</source>
      <translation>Die Engine ist nicht unter {0} installiert; wählen Sie Engine einrichten im Bedienfeld von OV Segment.</translation>
    </message>
    <message>
      <source>The engine requires Python {0}, but {1} is {2}; choose Update engine in the OV Segment panel.</source>
      <translation>Die Engine benötigt Python {0}, aber {1} ist {2}; wählen Sie Engine aktualisieren im Bedienfeld von OV Segment.</translation>
    </message>
    <message>
      <source>The engine was killed, most likely for lack of memory; free some and retry.</source>
      <translation>Die Engine wurde beendet, wohl aus Speichermangel; geben Sie Speicher frei und versuchen Sie es erneut.</translation>
    </message>
    <message>
      <source>The examples of {0} name none of the classes, so they show what gets no class.</source>
      <translation>Die Beispiele für {0} nennen keine der Klassen und zeigen daher, was keine Klasse erhält.</translation>
    </message>
    <message>
      <source>The examples {0} were not found; choose a vector file.</source>
      <translation>Die Beispiele {0} wurden nicht gefunden; wählen Sie eine Vektordatei.</translation>
    </message>
    <message>
      <source>The field "{0}" of {1} has over {2} values; name the field that holds the classes.</source>
      <translation>Das Feld "{0}" von {1} hat über {2} Werte; nennen Sie das Feld mit den Klassen.</translation>
    </message>
    <message>
      <source>The folder {0} cannot be written to ({1}); choose another place for the output.</source>
      <translation>In den Ordner {0} kann nicht geschrieben werden ({1}); wählen Sie einen anderen Ort für die Ausgabe.</translation>
    </message>
    <message>
      <source>The folder {0} does not exist; create it first.</source>
      <translation>Der Ordner {0} existiert nicht; legen Sie ihn zuerst an.</translation>
    </message>
    <message>
      <source>The folder {0} does not exist; create it or choose another.</source>
      <translation>Der Ordner {0} existiert nicht; legen Sie ihn an oder wählen Sie einen anderen.</translation>
    </message>
    <message>
      <source>The folder {0} holds the input tiles; choose another output.</source>
      <translation>Der Ordner {0} enthält die Eingabekacheln; wählen Sie eine andere Ausgabe.</translation>
    </message>
    <message>
      <source>The imagery shows {0} only edge-on or not at all; check that it covers the cloud, in the cloud's coordinates.</source>
      <translation>Die Bilder zeigen {0} nur streifend oder gar nicht; prüfen Sie, ob sie die Wolke in deren Koordinaten abdecken.</translation>
    </message>
    <message>
      <source>The job cannot be read ({0}); write it again.</source>
      <translation>Der Auftrag ist nicht lesbar ({0}); schreiben Sie ihn erneut.</translation>
    </message>
    <message>
      <source>The labels have over {0} classes; name those to learn.</source>
      <translation>Die Labels haben über {0} Klassen; nennen Sie die zu lernenden.</translation>
    </message>
    <message>
      <source>The layer "{0}" cannot be drawn ({1}); check its source.</source>
      <translation>Der Layer "{0}" lässt sich nicht zeichnen ({1}); prüfen Sie seine Quelle.</translation>
    </message>
    <message>
      <source>The layer "{0}" is in degrees; reproject it to the CRS that its angles refer to.</source>
      <translation>Der Layer "{0}" ist in Grad; projizieren Sie ihn in das KBS, auf das sich seine Winkel beziehen.</translation>
    </message>
    <message>
      <source>The layer "{0}" is not on this computer; save it as LAS, LAZ or COPC and choose that.</source>
      <translation>Der Layer "{0}" liegt nicht auf diesem Computer; speichern Sie ihn als LAS, LAZ oder COPC und wählen Sie diese Datei.</translation>
    </message>
    <message>
      <source>The layer "{0}" would take {1} by {2} pixels; choose a smaller area of interest.</source>
      <translation>Der Layer "{0}" bräuchte {1} mal {2} Pixel; wählen Sie ein kleineres Gebiet.</translation>
    </message>
    <message>
      <source>The layer {0} was not found; choose a layer or a file.</source>
      <translation>Der Layer {0} wurde nicht gefunden; wählen Sie einen Layer oder eine Datei.</translation>
    </message>
    <message>
      <source>The layers have different filters; give all the same one, or none.</source>
      <translation>Die Layer haben verschiedene Filter; geben Sie allen denselben oder keinen.</translation>
    </message>
    <message>
      <source>The least confident tenth of them holds {0} % of the errors.</source>
      <translation>Das unsicherste Zehntel davon enthält {0} % der Fehler.</translation>
    </message>
    <message>
      <source>The mask {0} is not one band of LAS codes; save it as a grey or palette PNG with values from 0 to 255.</source>
      <translation>Die Maske {0} ist kein einzelner Kanal mit LAS-Codes; speichern Sie sie als Graustufen- oder Paletten-PNG mit Werten von 0 bis 255.</translation>
    </message>
    <message>
      <source>The masks hold codes that no class has ({0}); they count as 0.</source>
      <translation>Die Masken enthalten Codes, die keine Klasse hat ({0}); sie zählen als 0.</translation>
    </message>
    <message>
      <source>The masks in {0} hold {1} and none of the classes' codes; give each class the code that marks it, as in car=64.</source>
      <translation>Die Masken in {0} enthalten {1} und keinen Code der Klassen; geben Sie jeder Klasse den Code, der sie markiert, etwa car=64.</translation>
    </message>
    <message>
      <source>The model does not fit in the memory of the {0} device; close other programs, choose a smaller model, or set the device to cpu.</source>
      <translation>Das Modell passt nicht in den Speicher des Geräts {0}; schließen Sie andere Programme, wählen Sie ein kleineres Modell, oder setzen Sie das Gerät auf cpu.</translation>
    </message>
    <message>
      <source>The model in {0} cannot be loaded ({1}); delete that folder and download or copy it again.</source>
      <translation>Das Modell in {0} lässt sich nicht laden ({1}); löschen Sie diesen Ordner und laden oder kopieren Sie es erneut.</translation>
    </message>
    <message>
      <source>The model {0} could not be downloaded from Hugging Face ({1}); check its name, the network and the proxy, or copy the model from another computer and give its folder as the model.</source>
      <translation>Das Modell {0} ließ sich nicht von Hugging Face herunterladen ({1}); prüfen Sie Namen, Netzwerk und Proxy, oder kopieren Sie es von einem anderen Computer und geben Sie seinen Ordner als Modell an.</translation>
    </message>
    <message>
      <source>The model {0} has no safetensors weights or no tokenizer; choose another, since pickled weights can run code and are never loaded.</source>
      <translation>Das Modell {0} hat keine safetensors-Gewichte oder keinen Tokenizer; wählen Sie ein anderes, denn Pickle-Gewichte können Code ausführen und werden nie geladen.</translation>
    </message>
    <message>
      <source>The model {0} is gated; ask for access on its Hugging Face page, and once that is granted, run "hf auth login" or set HF_TOKEN to a read token.</source>
      <translation>Das Modell {0} ist zugangsbeschränkt; beantragen Sie den Zugang auf seiner Seite bei Hugging Face, und führen Sie danach "hf auth login" aus oder setzen Sie HF_TOKEN auf ein Lese-Token.</translation>
    </message>
    <message>
      <source>The model {0} runs its makers' Python code with all your rights, in an environment of about 6 GB that will be installed for it; if you trust that code, give "{1}" as the trusted revision (--trusted-revision).</source>
      <translation>Das Modell {0} führt Python-Code seiner Hersteller mit all Ihren Rechten aus, in einer Umgebung von etwa 6 GB, die dafür installiert wird; wenn Sie diesem Code vertrauen, geben Sie "{1}" als vertrauenswürdige Revision an (--trusted-revision).</translation>
    </message>
    <message>
      <source>The orthophoto cannot be opened; choose a raster layer or file.</source>
      <translation>Das Orthophoto lässt sich nicht öffnen; wählen Sie einen Rasterlayer oder eine Datei.</translation>
    </message>
    <message>
      <source>The orthophoto {0}</source>
      <translation>Das Orthophoto {0}</translation>
    </message>
    <message>
      <source>The orthophoto {0} has no data over the cloud; check that they show the same place, and that each states its true CRS.</source>
      <translation>Das Orthophoto {0} hat über der Wolke keine Daten; prüfen Sie, ob beide denselben Ort zeigen und ihr wahres KBS angeben.</translation>
    </message>
    <message>
      <source>The orthophoto {0} has no map position; add its world file.</source>
      <translation>Das Orthophoto {0} hat keine Georeferenz; ergänzen Sie seine World-Datei.</translation>
    </message>
    <message>
      <source>The output {0} is a folder; give a file name in it.</source>
      <translation>Die Ausgabe {0} ist ein Ordner; geben Sie einen Dateinamen darin an.</translation>
    </message>
    <message>
      <source>The output {0} is not a point cloud; end its name in .copc.laz, .laz or .las.</source>
      <translation>Die Ausgabe {0} ist keine Punktwolke; lassen Sie ihren Namen auf .copc.laz, .laz oder .las enden.</translation>
    </message>
    <message>
      <source>The output {0} is the input, which is never changed; rename it.</source>
      <translation>Die Ausgabe {0} ist die Eingabe, die nie verändert wird; benennen Sie sie um.</translation>
    </message>
    <message>
      <source>The output {0}:… is a database or service; choose a file.</source>
      <translation>Die Ausgabe {0}:… ist eine Datenbank oder ein Dienst; wählen Sie eine Datei.</translation>
    </message>
    <message>
      <source>The photos agree with each other through the cloud, but without matching colours in it a sideways shift cannot be ruled out.</source>
      <translation>Die Fotos stimmen über die Wolke miteinander überein, aber ohne passende Farben darin ist ein seitlicher Versatz nicht auszuschließen.</translation>
    </message>
    <message>
      <source>The photos of {0}</source>
      <translation>Die Fotos von {0}</translation>
    </message>
    <message>
      <source>The points lie about {0} m apart, so their colours show little; give photos or an orthophoto.</source>
      <translation>Die Punkte liegen etwa {0} m auseinander, ihre Farben zeigen also wenig; geben Sie Fotos oder ein Orthophoto an.</translation>
    </message>
    <message>
      <source>The positions in {0} lack their offset; put the project's offset.xyz beside it, or one that holds 0 0 0.</source>
      <translation>Den Positionen in {0} fehlt ihr Versatz; legen Sie die offset.xyz des Projekts daneben, oder eine mit 0 0 0.</translation>
    </message>
    <message>
      <source>The raster would have {0} by {1} cells; choose larger cells or a smaller area.</source>
      <translation>Das Raster hätte {0} mal {1} Zellen; wählen Sie größere Zellen oder ein kleineres Gebiet.</translation>
    </message>
    <message>
      <source>The reference has no {0}, so those points count as wrong; merge them if it calls them something else.</source>
      <translation>In der Referenz fehlt {0}, diese Punkte zählen also als falsch; führen Sie sie zusammen, falls sie dort anders heißen.</translation>
    </message>
    <message>
      <source>The reference {0} has only unclassified or ignored points; choose a classified one.</source>
      <translation>Die Referenz {0} hat nur unklassifizierte oder ignorierte Punkte; wählen Sie eine klassifizierte.</translation>
    </message>
    <message>
      <source>The reference {0} was not found; choose a cloud or polygons.</source>
      <translation>Die Referenz {0} wurde nicht gefunden; wählen Sie eine Wolke oder Polygone.</translation>
    </message>
    <message>
      <source>The result has no {0}, which score 0.</source>
      <translation>Im Ergebnis fehlt {0}, was mit 0 bewertet wird.</translation>
    </message>
    <message>
      <source>The result {0} is not a file; choose a LAS, LAZ or COPC file.</source>
      <translation>Das Ergebnis {0} ist keine Datei; wählen Sie eine LAS-, LAZ- oder COPC-Datei.</translation>
    </message>
    <message>
      <source>The scale of the CRS of {0} varies by {1} across the cloud; reproject it to a CRS such as UTM, or split it.</source>
      <translation>Der Maßstab des KBS von {0} ändert sich über die Wolke um {1}; projizieren Sie sie in ein KBS wie UTM um oder teilen Sie sie.</translation>
    </message>
    <message>
      <source>The scheduler at {0} has no workers; start some with: dask worker.</source>
      <translation>Der Scheduler unter {0} hat keine Worker; starten Sie welche mit: dask worker.</translation>
    </message>
    <message>
      <source>The style {0} is yours or another file's, and is kept; that of {1} is {2}.</source>
      <translation>Der Stil {0} gehört Ihnen oder einer anderen Datei und bleibt erhalten; der von {1} ist {2}.</translation>
    </message>
    <message>
      <source>The styles beside {0} are not ours, so none is written for it.</source>
      <translation>Die Stile neben {0} stammen nicht von uns, daher wird keiner dafür geschrieben.</translation>
    </message>
    <message>
      <source>The tile {0} lies too far from the others; classify it apart.</source>
      <translation>Die Kachel {0} liegt zu weit von den anderen entfernt; klassifizieren Sie sie getrennt.</translation>
    </message>
    <message>
      <source>The tile {0} of {1} is not on this computer; put it there, or build the virtual point cloud again.</source>
      <translation>Die Kachel {0} von {1} liegt nicht auf diesem Computer; legen Sie sie dorthin, oder erstellen Sie die virtuelle Punktwolke neu.</translation>
    </message>
    <message>
      <source>The tiles of {0} have {1} points; give 1 to {2}.</source>
      <translation>Die Kacheln von {0} haben {1} Punkte; zulässig sind 1 bis {2}.</translation>
    </message>
    <message>
      <source>The tiles would go into {0}, which is a file; choose another name.</source>
      <translation>Die Kacheln kämen nach {0}, was eine Datei ist; wählen Sie einen anderen Namen.</translation>
    </message>
    <message>
      <source>The tiles would go into {0}, whose {1} was written or edited by another program; choose another output, or use --overwrite.</source>
      <translation>Die Kacheln kämen in {0}, wo {1} von einem anderen Programm geschrieben oder bearbeitet wurde; wählen Sie eine andere Ausgabe oder verwenden Sie --overwrite.</translation>
    </message>
    <message>
      <source>The tiles {0} and {1} in {2} state different CRSs; reproject one, or give the true one with --cloud-crs.</source>
      <translation>Die Kacheln {0} und {1} in {2} geben verschiedene KBS an; projizieren Sie eine um, oder geben Sie das wahre mit --cloud-crs an.</translation>
    </message>
    <message>
      <source>The tiles {0} and {1} in {2} state different units of heights; convert one, or give the true one with --height-units.</source>
      <translation>Die Kacheln {0} und {1} in {2} nennen verschiedene Einheiten der Höhen; wandeln Sie eine um oder geben Sie die wahre mit --height-units an.</translation>
    </message>
    <message>
      <source>The training went astray; try another seed, or other weights.</source>
      <translation>Das Training ist entgleist; versuchen Sie einen anderen Startwert oder andere Gewichte.</translation>
    </message>
    <message>
      <source>The waveforms stay in the input's .wdp file; copy it beside {0}.</source>
      <translation>Die Wellenformen bleiben in der .wdp-Datei der Eingabe; kopieren Sie sie neben {0}.</translation>
    </message>
    <message>
      <source>The weights {0} were not found; choose a file that training wrote.</source>
      <translation>Die Gewichte {0} wurden nicht gefunden; wählen Sie eine Datei aus einem Training.</translation>
    </message>
    <message>
      <source>The work folder {0} exists and would be removed; name a new one.</source>
      <translation>Der Arbeitsordner {0} existiert und würde gelöscht; nennen Sie einen neuen.</translation>
    </message>
    <message>
      <source>The worker {0} cannot see {1}; write to a folder that all of the cluster has at the same path.</source>
      <translation>Der Worker {0} sieht {1} nicht; schreiben Sie in einen Ordner, den der ganze Cluster unter demselben Pfad hat.</translation>
    </message>
    <message>
      <source>The worker {0} has no OV Segment, or another version; install this one.</source>
      <translation>Der Worker {0} hat kein OV Segment oder eine andere Version; installieren Sie diese.</translation>
    </message>
    <message>
      <source>The {0} for {1} is missing from {2}; put it there, or choose the folder that holds it.</source>
      <translation>Die Datei ({0}) für {1} fehlt in {2}; legen Sie sie dorthin, oder wählen Sie den Ordner, der sie enthält.</translation>
    </message>
    <message>
      <source>The {0} {1} has over {2} pixels; use a smaller copy.</source>
      <translation>Die Datei {1} ({0}) hat über {2} Pixel; verwenden Sie eine kleinere Kopie.</translation>
    </message>
    <message>
      <source>The {0} {1} has {2} bands; choose among those.</source>
      <translation>Die Datei {1} ({0}) hat {2} Kanäle; wählen Sie unter diesen.</translation>
    </message>
    <message>
      <source>The {0} {1} is damaged or not a picture; replace it with a good copy.</source>
      <translation>Die Datei {1} ({0}) ist beschädigt oder kein Bild; ersetzen Sie sie durch eine intakte Kopie.</translation>
    </message>
    <message>
      <source>The {0} {1} is {2} x {3} pixels, but its camera is {4} x {5}; use the pictures that the cameras were solved on, neither cropped nor turned.</source>
      <translation>Die Datei {1} ({0}) hat {2} x {3} Pixel, ihre Kamera aber {4} x {5}; verwenden Sie die Bilder, mit denen die Kameras berechnet wurden, weder beschnitten noch gedreht.</translation>
    </message>
    <message>
      <source>There are no labels of {0}, so the weights lack them.</source>
      <translation>Für {0} gibt es keine Labels, daher fehlen sie in den Gewichten.</translation>
    </message>
    <message>
      <source>This needs about {0} GB in {1}, which has {2} GB free; free some space, write elsewhere, or split the cloud.</source>
      <translation>Dies braucht etwa {0} GB in {1}, wo {2} GB frei sind; schaffen Sie Platz, schreiben Sie an einen anderen Ort oder teilen Sie die Wolke.</translation>
    </message>
    <message>
      <source>Two tiles of {0} have the same name; rename one.</source>
      <translation>Zwei Kacheln von {0} haben denselben Namen; benennen Sie eine um.</translation>
    </message>
    <message>
      <source>With no model, classes need examples; give some, or choose a model.</source>
      <translation>Ohne Modell brauchen Klassen Beispiele; geben Sie welche an, oder wählen Sie ein Modell.</translation>
    </message>
    <message>
      <source>a class's colour is unusable</source>
      <translation>die Farbe einer Klasse ist unbrauchbar</translation>
    </message>
    <message>
      <source>a class's name or code is unusable</source>
      <translation>Name oder Code einer Klasse ist unbrauchbar</translation>
    </message>
    <message>
      <source>a file had the wrong checksum</source>
      <translation>eine Datei hatte die falsche Prüfsumme</translation>
    </message>
    <message>
      <source>a lens has too many distortion terms</source>
      <translation>ein Objektiv hat zu viele Verzeichnungsterme</translation>
    </message>
    <message>
      <source>a photo does not have its {0} lines</source>
      <translation>einem Foto fehlen seine {0} Zeilen</translation>
    </message>
    <message>
      <source>a pose has too few or too many numbers</source>
      <translation>eine Orientierung hat zu wenige oder zu viele Zahlen</translation>
    </message>
    <message>
      <source>a size or focal length is not a positive number</source>
      <translation>eine Größe oder Brennweite ist keine positive Zahl</translation>
    </message>
    <message>
      <source>a size or focal length is too large for a camera</source>
      <translation>eine Größe oder Brennweite ist für eine Kamera zu groß</translation>
    </message>
    <message>
      <source>a value is missing or of the wrong kind ({0})</source>
      <translation>ein Wert fehlt oder ist von der falschen Art ({0})</translation>
    </message>
    <message>
      <source>a {0} has no {1}</source>
      <translation>einem Element {0} fehlt {1}</translation>
    </message>
    <message>
      <source>an angle is not a number</source>
      <translation>ein Winkel ist keine Zahl</translation>
    </message>
    <message>
      <source>build the virtual point cloud again</source>
      <translation>erstellen Sie die virtuelle Punktwolke neu</translation>
    </message>
    <message>
      <source>camera {0} is not in the cameras file</source>
      <translation>Kamera {0} steht nicht in der Kameradatei</translation>
    </message>
    <message>
      <source>check that both cover the same place, in the CRS that they state</source>
      <translation>prüfen Sie, ob beide im angegebenen KBS denselben Ort abdecken</translation>
    </message>
    <message>
      <source>choose a camera file, saved as UTF-8</source>
      <translation>wählen Sie eine als UTF-8 gespeicherte Kameradatei</translation>
    </message>
    <message>
      <source>companion for examples</source>
      <translation>Begleitmodell für Beispiele</translation>
    </message>
    <message>
      <source>companion for {0}</source>
      <translation>Begleitmodell für {0}</translation>
    </message>
    <message>
      <source>copy reconstruction.json again from the project</source>
      <translation>kopieren Sie reconstruction.json erneut aus dem Projekt</translation>
    </message>
    <message>
      <source>copy the whole params folder again from the project</source>
      <translation>kopieren Sie den ganzen Ordner params erneut aus dem Projekt</translation>
    </message>
    <message>
      <source>download shots.geojson and cameras.json again</source>
      <translation>laden Sie shots.geojson und cameras.json erneut herunter</translation>
    </message>
    <message>
      <source>downloading {0} once, {1} of {2} MB</source>
      <translation>{0} wird einmalig heruntergeladen, {1} von {2} MB</translation>
    </message>
    <message>
      <source>export the OPF project again, with its calibration</source>
      <translation>exportieren Sie das OPF-Projekt erneut, mit seiner Kalibrierung</translation>
    </message>
    <message>
      <source>export the block again, with rotation matrices</source>
      <translation>exportieren Sie den Block erneut, mit Rotationsmatrizen</translation>
    </message>
    <message>
      <source>export the cameras again from Metashape as Agisoft XML</source>
      <translation>exportieren Sie die Kameras erneut aus Metashape als Agisoft XML</translation>
    </message>
    <message>
      <source>export the model again from COLMAP, with a frame camera model</source>
      <translation>exportieren Sie das Modell erneut aus COLMAP, mit einem Flächenkameramodell</translation>
    </message>
    <message>
      <source>export the registration again as XMP</source>
      <translation>exportieren Sie die Registrierung erneut als XMP</translation>
    </message>
    <message>
      <source>generating and photographing the town first</source>
      <translation>zuerst wird die Stadt erzeugt und fotografiert</translation>
    </message>
    <message>
      <source>give a code such as EPSG:32615</source>
      <translation>geben Sie einen Code wie EPSG:32615 an</translation>
    </message>
    <message>
      <source>installing Sa2VA's environment once</source>
      <translation>die Umgebung von Sa2VA wird einmalig installiert</translation>
    </message>
    <message>
      <source>it declares XML entities, which are refused</source>
      <translation>die Datei deklariert XML-Entitäten, die abgelehnt werden</translation>
    </message>
    <message>
      <source>it does not start with the signature of its format</source>
      <translation>sie beginnt nicht mit der Signatur ihres Formats</translation>
    </message>
    <message>
      <source>it gave no picture</source>
      <translation>er lieferte kein Bild</translation>
    </message>
    <message>
      <source>it has no classes under its titles</source>
      <translation>unter den Überschriften stehen keine Klassen</translation>
    </message>
    <message>
      <source>it has no geometry</source>
      <translation>die Datei hat keine Geometrie</translation>
    </message>
    <message>
      <source>it has no vertices</source>
      <translation>sie hat keine Stützpunkte</translation>
    </message>
    <message>
      <source>it has no x, y and z, or some are not finite</source>
      <translation>x, y und z fehlen oder sind nicht alle endlich</translation>
    </message>
    <message>
      <source>it has over {0} photos</source>
      <translation>die Datei hat über {0} Fotos</translation>
    </message>
    <message>
      <source>it has two columns for {0}</source>
      <translation>es gibt zwei Spalten für {0}</translation>
    </message>
    <message>
      <source>it has {0} chunks, and none is the active one</source>
      <translation>es gibt {0} Chunks, und keiner ist der aktive</translation>
    </message>
    <message>
      <source>it has {0} values separated by spaces, not {1} or more</source>
      <translation>es gibt {0} durch Leerzeichen getrennte Werte, nicht {1} oder mehr</translation>
    </message>
    <message>
      <source>it holds another number of points than its header says</source>
      <translation>sie enthält eine andere Zahl von Punkten, als ihr Kopf angibt</translation>
    </message>
    <message>
      <source>it holds fewer points than its header says</source>
      <translation>sie enthält weniger Punkte, als ihr Kopf angibt</translation>
    </message>
    <message>
      <source>it is damaged or ends too early ({0})</source>
      <translation>die Datei ist beschädigt oder endet zu früh ({0})</translation>
    </message>
    <message>
      <source>it is far too large</source>
      <translation>sie ist viel zu groß</translation>
    </message>
    <message>
      <source>it is no list of tiles</source>
      <translation>die Datei ist keine Liste von Kacheln</translation>
    </message>
    <message>
      <source>it is not UTF-8</source>
      <translation>die Datei ist nicht UTF-8</translation>
    </message>
    <message>
      <source>it is not in job format {0}</source>
      <translation>er hat nicht das Auftragsformat {0}</translation>
    </message>
    <message>
      <source>it is over {0} GB</source>
      <translation>die Datei ist über {0} GB groß</translation>
    </message>
    <message>
      <source>it is over {0} MB</source>
      <translation>die Datei ist über {0} MB groß</translation>
    </message>
    <message>
      <source>it is too long, or has an unknown symbol</source>
      <translation>er ist zu lang oder enthält ein unbekanntes Zeichen</translation>
    </message>
    <message>
      <source>it lists no oriented photos</source>
      <translation>die Datei nennt keine orientierten Fotos</translation>
    </message>
    <message>
      <source>it must hold one .vpc file of at most 2 GB</source>
      <translation>sie muss genau eine .vpc-Datei von höchstens 2 GB enthalten</translation>
    </message>
    <message>
      <source>its CRS has no ellipsoid</source>
      <translation>das KBS hat kein Ellipsoid</translation>
    </message>
    <message>
      <source>its cache folder: {0}</source>
      <translation>sein Cache-Ordner: {0}</translation>
    </message>
    <message>
      <source>its distortion is given in the inverse form</source>
      <translation>die Verzeichnung ist in inverser Form angegeben</translation>
    </message>
    <message>
      <source>its focal length is not in pixels, and it has no pixel_size in that unit</source>
      <translation>die Brennweite ist nicht in Pixeln, und pixel_size in dieser Einheit fehlt</translation>
    </message>
    <message>
      <source>its node {0} is missing</source>
      <translation>ihr Knoten {0} fehlt</translation>
    </message>
    <message>
      <source>its offset is in {0}, which is missing</source>
      <translation>der Versatz steht in {0}, und diese Datei fehlt</translation>
    </message>
    <message>
      <source>its origin is no place on earth</source>
      <translation>der Ursprung ist kein Ort auf der Erde</translation>
    </message>
    <message>
      <source>its part {0} is missing</source>
      <translation>der Teil {0} fehlt</translation>
    </message>
    <message>
      <source>its photo groups are in different coordinate systems</source>
      <translation>die Fotogruppen haben verschiedene Koordinatensysteme</translation>
    </message>
    <message>
      <source>its record does not fit its network</source>
      <translation>ihre Beschreibung passt nicht zu ihrem Netz</translation>
    </message>
    <message>
      <source>its rotations are neither matrices nor omega, phi and kappa</source>
      <translation>die Rotationen sind weder Matrizen noch Omega, Phi und Kappa</translation>
    </message>
    <message>
      <source>its scale or offset is not a usable number</source>
      <translation>Maßstab oder Versatz ist keine brauchbare Zahl</translation>
    </message>
    <message>
      <source>its syntax is invalid</source>
      <translation>seine Syntax ist ungültig</translation>
    </message>
    <message>
      <source>its {0} file is missing</source>
      <translation>die Datei {0} fehlt</translation>
    </message>
    <message>
      <source>line {0} has no name</source>
      <translation>Zeile {0} hat keinen Namen</translation>
    </message>
    <message>
      <source>line {0} has {1} values under {2} columns</source>
      <translation>Zeile {0} hat {1} Werte unter {2} Spalten</translation>
    </message>
    <message>
      <source>mean F1 {0} and accuracy {1} % on {2} of {3} points.</source>
      <translation>mittleres F1 {0} und Genauigkeit {1} % auf {2} von {3} Punkten.</translation>
    </message>
    <message>
      <source>no connection</source>
      <translation>keine Verbindung</translation>
    </message>
    <message>
      <source>no line names the columns {0}</source>
      <translation>keine Zeile nennt die Spalten {0}</translation>
    </message>
    <message>
      <source>not scored</source>
      <translation>nicht bewertet</translation>
    </message>
    <message>
      <source>on line {0} of {1}, {2}</source>
      <translation>in Zeile {0} von {1}: {2}</translation>
    </message>
    <message>
      <source>one has ellipsoidal heights and the other heights above sea level</source>
      <translation>eines hat ellipsoidische Höhen, das andere Höhen über dem Meer</translation>
    </message>
    <message>
      <source>only perspective cameras are supported</source>
      <translation>nur perspektivische Kameras werden unterstützt</translation>
    </message>
    <message>
      <source>orient the photos first in OpenDroneMap, Metashape, Pix4D or COLMAP, and choose that project</source>
      <translation>orientieren Sie die Fotos zuerst in OpenDroneMap, Metashape, Pix4D oder COLMAP, und wählen Sie dieses Projekt</translation>
    </message>
    <message>
      <source>save it as UTF-8 CSV with the columns image,X,Y,Z,col,row</source>
      <translation>speichern Sie sie als UTF-8-CSV mit den Spalten image,X,Y,Z,col,row</translation>
    </message>
    <message>
      <source>save it as UTF-8 CSV with the columns name,wording,code,colour,placement</source>
      <translation>speichern Sie sie als UTF-8-CSV mit den Spalten name,wording,code,colour,placement</translation>
    </message>
    <message>
      <source>save it as UTF-8 CSV with the columns name,x,y,z,omega,phi,kappa</source>
      <translation>speichern Sie sie als UTF-8-CSV mit den Spalten name,x,y,z,omega,phi,kappa</translation>
    </message>
    <message>
      <source>scanned film is not supported</source>
      <translation>gescannter Film wird nicht unterstützt</translation>
    </message>
    <message>
      <source>some of its values are not numbers</source>
      <translation>einige ihrer Werte sind keine Zahlen</translation>
    </message>
    <message>
      <source>text model</source>
      <translation>Textmodell</translation>
    </message>
    <message>
      <source>the camera model {0} is not supported</source>
      <translation>das Kameramodell {0} wird nicht unterstützt</translation>
    </message>
    <message>
      <source>the cloud has no dimension {0}</source>
      <translation>die Wolke hat keine Dimension {0}</translation>
    </message>
    <message>
      <source>the comma in "{0}" on line {1} may be decimal or thousands</source>
      <translation>das Komma in "{0}" in Zeile {1} kann Dezimal- oder Tausenderzeichen sein</translation>
    </message>
    <message>
      <source>the division lens model is not supported, but the Brown models are</source>
      <translation>das Divisionsmodell wird nicht unterstützt, wohl aber die Brown-Modelle</translation>
    </message>
    <message>
      <source>the given columns lack {0}</source>
      <translation>den angegebenen Spalten fehlt {0}</translation>
    </message>
    <message>
      <source>the pose of {0} is not a rotation and a position</source>
      <translation>die Orientierung von {0} ist nicht Rotation und Position</translation>
    </message>
    <message>
      <source>the pose of {0} is not a unit quaternion and a translation</source>
      <translation>die Orientierung von {0} ist nicht Einheitsquaternion und Translation</translation>
    </message>
    <message>
      <source>the server answered {0}</source>
      <translation>der Server antwortete {0}</translation>
    </message>
    <message>
      <source>their CRS, datum or local offset differs</source>
      <translation>KBS, Datum oder lokaler Versatz weichen ab</translation>
    </message>
    <message>
      <source>there is no command {0}</source>
      <translation>es gibt keinen Befehl {0}</translation>
    </message>
    <message>
      <source>tie points are missing</source>
      <translation>Verknüpfungspunkte fehlen</translation>
    </message>
    <message>
      <source>tokenizer.json is missing</source>
      <translation>tokenizer.json fehlt</translation>
    </message>
    <message>
      <source>torch finds no {0} device here; set the device to auto or cpu.</source>
      <translation>torch findet hier kein Gerät {0}; setzen Sie das Gerät auf auto oder cpu.</translation>
    </message>
    <message>
      <source>training needs labels of two classes or more</source>
      <translation>das Training braucht Punkte aus mindestens zwei Klassen</translation>
    </message>
    <message>
      <source>validation mIoU {0}</source>
      <translation>mIoU der Validierung {0}</translation>
    </message>
    <message>
      <source>waiting for workers</source>
      <translation>wartet auf Worker</translation>
    </message>
    <message>
      <source>with positions in degrees, the frame of its rotations is unclear</source>
      <translation>bei Positionen in Grad ist der Bezugsrahmen der Rotationen unklar</translation>
    </message>
    <message>
      <source>write it as in: Classification IN (2, 6) AND Z &lt; 120</source>
      <translation>schreiben Sie ihn etwa so: Classification IN (2, 6) AND Z &lt; 120</translation>
    </message>
    <message>
      <source>write lines such as width = 4000, height = 3000 and focal = 3100, in pixels</source>
      <translation>schreiben Sie Zeilen wie width = 4000, height = 3000 und focal = 3100, in Pixeln</translation>
    </message>
    <message>
      <source>{0} (its type is {1})</source>
      <translation>{0} (sein Typ ist {1})</translation>
    </message>
    <message>
      <source>{0} against {1}</source>
      <translation>{0} gegen {1}</translation>
    </message>
    <message>
      <source>{0} and the cloud {1} do not align</source>
      <translation>{0} und die Wolke {1} passen nicht zusammen</translation>
    </message>
    <message>
      <source>{0} at any nearby offset (see {1}), most likely because of a wrong unit, angle convention or set of photos; export the cameras again, or go on with --skip-alignment.</source>
      <translation>{0}, bei keinem nahen Versatz (siehe {1}), wohl wegen falscher Einheit, Winkelkonvention oder Fotos; exportieren Sie die Kameras erneut, oder fahren Sie mit --skip-alignment fort.</translation>
    </message>
    <message>
      <source>{0} camera descriptions could go with {1}; give the right one with --lens, or name it in a column titled camera.</source>
      <translation>{0} Kamerabeschreibungen könnten zu {1} gehören; geben Sie die richtige mit --lens an, oder nennen Sie sie in einer Spalte camera.</translation>
    </message>
    <message>
      <source>{0} cameras are not supported</source>
      <translation>Kameras vom Typ {0} werden nicht unterstützt</translation>
    </message>
    <message>
      <source>{0} cannot be read ({1}); export it again.</source>
      <translation>{0} ist nicht lesbar ({1}); exportieren Sie die Datei erneut.</translation>
    </message>
    <message>
      <source>{0} cannot be read as {1} ({2}); save it as a GeoPackage.</source>
      <translation>{0} ist nicht als {1} lesbar ({2}); speichern Sie die Datei als GeoPackage.</translation>
    </message>
    <message>
      <source>{0} cannot be read, because {1}; {2}.</source>
      <translation>{0} ist nicht lesbar: {1}; {2}.</translation>
    </message>
    <message>
      <source>{0} cannot be started ({1}); choose Set up engine in the OV Segment panel, and repair it.</source>
      <translation>{0} lässt sich nicht starten ({1}); wählen Sie Engine einrichten im Bedienfeld von OV Segment, und reparieren Sie sie.</translation>
    </message>
    <message>
      <source>{0} cannot be used ({1}); check its name and permissions, and that no other program has it open.</source>
      <translation>{0} ist nicht verwendbar ({1}); prüfen Sie Namen und Zugriffsrechte, und dass kein anderes Programm die Datei geöffnet hat.</translation>
    </message>
    <message>
      <source>{0} cannot be written ({1}); free some space or write elsewhere.</source>
      <translation>{0} kann nicht geschrieben werden ({1}); schaffen Sie Platz oder schreiben Sie an einen anderen Ort.</translation>
    </message>
    <message>
      <source>{0} cannot be written, because a file reached this system's size limit; raise the limit or write elsewhere.</source>
      <translation>{0} kann nicht geschrieben werden, weil eine Datei die Größengrenze dieses Systems erreicht hat; erhöhen Sie die Grenze oder schreiben Sie an einen anderen Ort.</translation>
    </message>
    <message>
      <source>{0} cannot be written; give a .png name in a folder that exists.</source>
      <translation>{0} lässt sich nicht schreiben; geben Sie einen .png-Namen in einem vorhandenen Ordner an.</translation>
    </message>
    <message>
      <source>{0} cannot be written; give a file name ending in {1}.</source>
      <translation>{0} lässt sich nicht schreiben; geben Sie einen Dateinamen an, der auf {1} endet.</translation>
    </message>
    <message>
      <source>{0} classes are too many, since the limit is {1}; merge or remove some.</source>
      <translation>{0} Klassen sind zu viele, die Grenze ist {1}; führen Sie einige zusammen oder entfernen Sie sie.</translation>
    </message>
    <message>
      <source>{0} examples have no usable place, and were left out.</source>
      <translation>{0} Beispiele haben keine brauchbare Lage und wurden ausgelassen.</translation>
    </message>
    <message>
      <source>{0} examples lie off the cloud or under others, and were left out.</source>
      <translation>{0} Beispiele liegen neben der Wolke oder unter anderen und wurden ausgelassen.</translation>
    </message>
    <message>
      <source>{0} features of {1} are no {2}s{3}, and were left out.</source>
      <translation>{0} Objekte von {1} sind nicht von der Art {2}{3} und wurden ausgelassen.</translation>
    </message>
    <message>
      <source>{0} has GPS and gimbal angles, which are degrees off; {1}.</source>
      <translation>{0} hat GPS- und Gimbal-Winkel, die um Grade abweichen; {1}.</translation>
    </message>
    <message>
      <source>{0} has labels of only one class, "{1}"; add some of what it must be told from.</source>
      <translation>{0} hat nur Labels einer Klasse, „{1}“; ergänzen Sie welche von dem, wovon sie unterschieden werden soll.</translation>
    </message>
    <message>
      <source>{0} has no class "{1}"; give a code, or a name such as: {2}.</source>
      <translation>{0} hat keine Klasse "{1}"; geben Sie einen Code an, oder einen Namen wie: {2}.</translation>
    </message>
    <message>
      <source>{0} has no column for {1}; add it, or give the columns, such as --columns "name x y z omega phi kappa".</source>
      <translation>{0} hat keine Spalte für {1}; ergänzen Sie sie oder geben Sie die Spalten an, etwa --columns "name x y z omega phi kappa".</translation>
    </message>
    <message>
      <source>{0} has no effect with this imagery and model.</source>
      <translation>{0} hat mit diesen Bildern und diesem Modell keine Wirkung.</translation>
    </message>
    <message>
      <source>{0} has no example of {1} on the cloud; add some, or choose a text model.</source>
      <translation>{0} hat kein Beispiel für {1} auf der Wolke; setzen Sie welche, oder wählen Sie ein Textmodell.</translation>
    </message>
    <message>
      <source>{0} has no field "{1}"; add one, with the classes.</source>
      <translation>{0} hat kein Feld "{1}"; legen Sie eines mit den Klassen an.</translation>
    </message>
    <message>
      <source>{0} has no field "{1}"; name one of {2}.</source>
      <translation>{0} hat kein Feld "{1}"; nennen Sie eines von {2}.</translation>
    </message>
    <message>
      <source>{0} has no focal length or image size; give a camera description with --lens.</source>
      <translation>{0} hat keine Brennweite oder Bildgröße; geben Sie mit --lens eine Kamerabeschreibung an.</translation>
    </message>
    <message>
      <source>{0} has no labels, since codes 0 and 1 are none; classify some points, or give examples.</source>
      <translation>{0} hat keine Labels, denn die Codes 0 und 1 sind keine; klassifizieren Sie einige Punkte oder geben Sie Beispiele an.</translation>
    </message>
    <message>
      <source>{0} has no titles for omega, phi and kappa, so its column order is unknown; add them, or give the columns, such as --columns "name x y z omega phi kappa".</source>
      <translation>{0} hat keine Überschriften für Omega, Phi und Kappa, die Spaltenreihenfolge ist also unbekannt; ergänzen Sie sie, oder geben Sie die Spalten an, etwa --columns "name x y z omega phi kappa".</translation>
    </message>
    <message>
      <source>{0} has no {1}{2}; add some.</source>
      <translation>{0} hat kein Objekt der Art {1}{2}; fügen Sie welche hinzu.</translation>
    </message>
    <message>
      <source>{0} has over {1} classes; give fewer tiles.</source>
      <translation>{0} hat über {1} Klassen; geben Sie weniger Kacheln an.</translation>
    </message>
    <message>
      <source>{0} has over {1} examples; keep a few of each class.</source>
      <translation>{0} hat über {1} Beispiele; behalten Sie wenige je Klasse.</translation>
    </message>
    <message>
      <source>{0} has over {1} features; clip it to the cloud.</source>
      <translation>{0} hat über {1} Objekte; schneiden Sie die Datei auf die Wolke zu.</translation>
    </message>
    <message>
      <source>{0} has photos but no camera file, and their GPS and gimbal tags are degrees off; {1}.</source>
      <translation>{0} hat Fotos, aber keine Kameradatei, und deren GPS- und Gimbal-Angaben weichen um Grade ab; {1}.</translation>
    </message>
    <message>
      <source>{0} has the layers {1}; name one as the layer.</source>
      <translation>{0} hat die Layer {1}; nennen Sie einen als Layer.</translation>
    </message>
    <message>
      <source>{0} has {1} LAS or LAZ tiles; give 1 to {2}.</source>
      <translation>{0} hat {1} LAS- oder LAZ-Kacheln; zulässig sind 1 bis {2}.</translation>
    </message>
    <message>
      <source>{0} has {1} cameras, which are not supported; export a project with perspective cameras only.</source>
      <translation>{0} hat Kameras vom Typ {1}, die nicht unterstützt werden; exportieren Sie ein Projekt nur mit perspektivischen Kameras.</translation>
    </message>
    <message>
      <source>{0} has {1} labelled points, but only {2} points of {3} meet one; {4}.</source>
      <translation>{0} hat {1} klassifizierte Punkte, aber nur {2} Punkte von {3} treffen auf einen; {4}.</translation>
    </message>
    <message>
      <source>{0} holds files that the demo might replace; name a new folder.</source>
      <translation>{0} enthält Dateien, die die Demo ersetzen könnte; nennen Sie einen neuen Ordner.</translation>
    </message>
    <message>
      <source>{0} holds no cameras in a known format; choose a file or project of COLMAP, Metashape, OpenDroneMap, Pix4D, BlocksExchange or RealityCapture, or an OPK table.</source>
      <translation>{0} enthält keine Kameras in einem bekannten Format; wählen Sie eine Datei oder ein Projekt von COLMAP, Metashape, OpenDroneMap, Pix4D, BlocksExchange oder RealityCapture, oder eine OPK-Tabelle.</translation>
    </message>
    <message>
      <source>{0} holds no check points; add rows under its header.</source>
      <translation>{0} enthält keine Kontrollpunkte; ergänzen Sie Zeilen unter der Kopfzeile.</translation>
    </message>
    <message>
      <source>{0} holds other data, which would be lost; choose another name.</source>
      <translation>{0} enthält andere Daten, die verloren gingen; wählen Sie einen anderen Namen.</translation>
    </message>
    <message>
      <source>{0} holds {1} sets of cameras; choose one of them, such as {2}.</source>
      <translation>{0} enthält {1} Kamerasätze; wählen Sie einen davon, etwa {2}.</translation>
    </message>
    <message>
      <source>{0} is an input, which is never changed; choose another name.</source>
      <translation>{0} ist eine Eingabe, die nie verändert wird; wählen Sie einen anderen Namen.</translation>
    </message>
    <message>
      <source>{0} is damaged, or holds no weights of this program ({1}); choose a file that training wrote.</source>
      <translation>{0} ist beschädigt oder enthält keine Gewichte dieses Programms ({1}); wählen Sie eine Datei aus einem Training.</translation>
    </message>
    <message>
      <source>{0} is from a later version of OV Segment; update this one.</source>
      <translation>{0} stammt aus einer neueren Version von OV Segment; aktualisieren Sie diese.</translation>
    </message>
    <message>
      <source>{0} is from other labels or options, so this starts anew.</source>
      <translation>{0} gehört zu anderen Labels oder Optionen, daher beginnt das Training neu.</translation>
    </message>
    <message>
      <source>{0} is in degrees, which the poses in {1} cannot be; give a projected or geocentric CRS.</source>
      <translation>{0} ist in Grad, was die Orientierungen in {1} nicht sein können; geben Sie ein projiziertes oder geozentrisches KBS an.</translation>
    </message>
    <message>
      <source>{0} is not a folder; choose the one that holds the pictures.</source>
      <translation>{0} ist kein Ordner; wählen Sie den, der die Bilder enthält.</translation>
    </message>
    <message>
      <source>{0} is open in another program; close it, or choose another name.</source>
      <translation>{0} ist in einem anderen Programm geöffnet; schließen Sie es, oder wählen Sie einen anderen Namen.</translation>
    </message>
    <message>
      <source>{0} is the only {1} for both {2} and {3}; give each its own, in subfolders named as in the camera file.</source>
      <translation>{0} ist die einzige Datei ({1}) für {2} und {3}; geben Sie jedem eine eigene, in Unterordnern wie in der Kameradatei.</translation>
    </message>
    <message>
      <source>{0} lists the photo {1} twice; remove one entry, or name each with its folder.</source>
      <translation>{0} nennt das Foto {1} doppelt; entfernen Sie einen Eintrag, oder nennen Sie jedes mit seinem Ordner.</translation>
    </message>
    <message>
      <source>{0} m sideways</source>
      <translation>{0} m seitlich</translation>
    </message>
    <message>
      <source>{0} m sideways and {1}</source>
      <translation>{0} m seitlich und {1}</translation>
    </message>
    <message>
      <source>{0} m too high</source>
      <translation>{0} m zu hoch</translation>
    </message>
    <message>
      <source>{0} m too low</source>
      <translation>{0} m zu tief</translation>
    </message>
    <message>
      <source>{0} names no UTM zone and offset</source>
      <translation>{0} nennt keine UTM-Zone mit Versatz</translation>
    </message>
    <message>
      <source>{0} names the photo {1}, which matches {2} of the cameras; use the name in the camera file.</source>
      <translation>{0} nennt das Foto {1}, das zu {2} der Kameras passt; verwenden Sie den Namen aus der Kameradatei.</translation>
    </message>
    <message>
      <source>{0} needs {1} numbers, not {2}</source>
      <translation>{0} braucht {1} Zahlen, nicht {2}</translation>
    </message>
    <message>
      <source>{0} objects have no height, because {1} has no ground near them; count them in the whole cloud, or extract the ground too.</source>
      <translation>{0} Objekte haben keine Höhe, weil {1} in ihrer Nähe keinen Boden hat; zählen Sie sie in der ganzen Wolke oder extrahieren Sie auch den Boden.</translation>
    </message>
    <message>
      <source>{0} of its weights are missing</source>
      <translation>{0} seiner Gewichte fehlen</translation>
    </message>
    <message>
      <source>{0} of the {1} points in {2} lie behind their camera or far outside its view; check that points and cameras are in the same coordinates.</source>
      <translation>{0} der {1} Punkte in {2} liegen hinter ihrer Kamera oder weit außerhalb ihres Blickfelds; prüfen Sie, ob Punkte und Kameras dieselben Koordinaten haben.</translation>
    </message>
    <message>
      <source>{0} of {1}</source>
      <translation>{0} von {1}</translation>
    </message>
    <message>
      <source>{0} photos in {1} have no orientation.</source>
      <translation>{0} Fotos in {1} haben keine Orientierung.</translation>
    </message>
    <message>
      <source>{0} points keep an existing class that this run cannot give; to replace it, use --relabel={1}.</source>
      <translation>{0} Punkte behalten eine vorhandene Klasse, die dieser Lauf nicht vergeben kann; um sie zu ersetzen, verwenden Sie --relabel={1}.</translation>
    </message>
    <message>
      <source>{0} steps are out of range; use 1 to {1}.</source>
      <translation>{0} Schritte liegen außerhalb des Bereichs; verwenden Sie 1 bis {1}.</translation>
    </message>
    <message>
      <source>{0} tiles have no points and are left out, such as {1}.</source>
      <translation>{0} Kacheln haben keine Punkte und entfallen, etwa {1}.</translation>
    </message>
    <message>
      <source>{0} tiles of the earlier result in {1} are no part of this one and were deleted, such as {2}.</source>
      <translation>{0} Kacheln des früheren Ergebnisses in {1} gehören nicht zu diesem und wurden gelöscht, etwa {2}.</translation>
    </message>
    <message>
      <source>{0} was written by another program, or was edited after OV Segment wrote it; choose another name, or replace it with --overwrite.</source>
      <translation>{0} wurde von einem anderen Programm geschrieben oder nach dem Schreiben durch OV Segment bearbeitet; wählen Sie einen anderen Namen oder ersetzen Sie die Datei mit --overwrite.</translation>
    </message>
    <message>
      <source>{0} would lose the waveform packets of {1}, which has several scanner channels; write .copc.laz or .las.</source>
      <translation>{0} würde die Wellenformpakete von {1} verlieren, das mehrere Scannerkanäle hat; schreiben Sie .copc.laz oder .las.</translation>
    </message>
    <message>
      <source>{0}, as the imagery lies about {1} (see {2}), most likely because {3}; export them in one frame, correct it with --offset={4}, or go on with --skip-alignment.</source>
      <translation>{0}, denn die Bilder liegen etwa {1} (siehe {2}). Wahrscheinlicher Grund: {3}. Exportieren Sie beide in einem Bezugsrahmen, korrigieren Sie es mit --offset={4}, oder fahren Sie mit --skip-alignment fort.</translation>
    </message>
    <message>
      <source>{0}, or give a matching distance if their points differ</source>
      <translation>{0}, oder geben Sie einen Zuordnungsabstand an, falls ihre Punkte abweichen</translation>
    </message>
  </context>
</TS>

<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.kernelshelf.KernelShelf</id>
  <name>Kernel Shelf</name>
  <summary>Pick an Ascend NPU kernel, see its evidence and export it</summary>
  <summary xml:lang="zh-CN">挑选昇腾 NPU 内核，查看其证据并导出</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      Kernel Shelf browses the PyPTO-Pro knowledge base. It selects samples by topology, dtype and state, shows
      what their evidence supports, draws their dataflow and memory, and exports a kernel without its driver or its
      validation claim. It never runs a sample and never uses the network.
    </p>
  </description>
  <launchable type="desktop-id">org.kernelshelf.KernelShelf.desktop</launchable>
  <provides>
    <binary>kernelshelf</binary>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="0.1.0" date="2026-12-25"/>
  </releases>
</component>
